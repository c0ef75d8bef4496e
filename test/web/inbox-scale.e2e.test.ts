import { expect, test } from 'vitest';
import { draftFor } from '../gate/campaign/outreach.ts';
import { allDelivered, countReads } from '../support/count-reads.ts';
import { browse } from '../support/walk.ts';
import { startSite } from './setup.ts';

const SIZE = 1010;

test('the inbox counts a large campaign and puts an urgent review first, and neither it nor a press reads them all', async () => {
  const { reviewer, askInbox, service } = await startSite();
  const ana = await reviewer('Ana');
  const options = { campaign: 'spring', timeout: '1d' };
  const ids = await Promise.all(
    Array.from({ length: SIZE }, (_none, n) => askInbox(draftFor(`Buyer${n}`), options)),
  );
  await askInbox('Refund order 1042.', { timeout: '30m' });
  await allDelivered(service.desk, 'inbox');

  const listed = await countReads(async () => {
    const { text } = await ana.get('');
    expect(text).toMatch(new RegExp(`Waiting for you ${SIZE + 1}[^]*Refund order[^]*spring ${SIZE} drafts`));
  });
  expect((await ana.get('?all&skip=1')).text).toMatch(/^(?![^]*Refund order)[^]*Campaign: spring/);
  expect((await ana.get('?all&skip=2')).text).toContain('Earlier reviews');

  const draft = await browse(`${ana.home}/campaigns/${ids[0]}/next`, ana.cookie);
  const pressed = await countReads(async () => {
    expect((await draft.press('Approve')).text).toContain(`${SIZE - 1} left 1 of ${SIZE} answered`);
  });
  expect(Math.max(listed, pressed)).toBeLessThan(150);
});
