import { expect, test } from 'vitest';
import { answerLink } from '../../support/inbox.ts';
import { startSite } from './setup.ts';
test('smoke', async () => {
  const site = await startSite();
  const { id, link } = await site.ask();
  const page = await answerLink(link, { choice: 'approve', edits: { subject: 'New' } });
  expect(page.text).toContain('Approved with edits by Ana');
  const ana = await site.reviewer('Ana');
  await site.askInbox();
  expect((await ana.decide(await ana.next(), { choice: 'reject' })).text).toContain('Rejected by Ana');
});
