import { expect, test } from 'vitest';
import { startCampaignGate } from '../channels/email/campaign-gate.ts';

test('a draft that was unticked for a fix is not offered again on any later page', async () => {
  const { deliver, walk } = await startCampaignGate();
  const [, ...others] = await deliver(Array.from({ length: 402 }, (_, index) => `Sam${index}`));
  const editing = await (await walk()).press('Edit');
  const first = await editing.press('Approve', { body: (text) => text.replace('40%', '15%') });
  expect(first.ticked).toEqual(others.slice(0, 200));

  const second = await first.press('Change the ticked drafts', { draft: [] });
  expect(second.ticked).toEqual(others.slice(200, 400));
  const third = await second.press('Change the ticked drafts', { draft: [others[200]!] });
  expect(third.text).toContain('Make the same change in 1 other draft?');
  expect(third.ticked).toEqual(others.slice(400));
});

test('an edit that is saved without a decision is offered in the other drafts too', async () => {
  const { deliver, walk } = await startCampaignGate();
  const [, ...others] = await deliver(['Sam', 'Kim', 'Lee']);
  const editing = await (await walk()).press('Edit');
  const offer = await editing.press('Decide later', { body: (text) => text.replace('40%', '15%') });
  expect(offer.ticked).toEqual(others);
  expect((await offer.press('Change the ticked drafts')).text).toMatch(/Hi Sam[^]*15%/);
});
