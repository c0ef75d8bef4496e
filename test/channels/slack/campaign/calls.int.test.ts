import { expect, test } from 'vitest';
import { letter, startCampaignGate } from '../../../support/slack-campaign.ts';

test('drafts that arrive minutes after the queue was emptied are announced', async () => {
  const { gate, openCampaign, pass } = await startCampaignGate();
  const { parent, ids } = await openCampaign([letter(0)]);
  await gate.withdraw(ids[0]!);
  await parent.waitFor({ button: false });
  pass(10 * 60_000);

  await openCampaign([letter(1), letter(2)], { timeout: '1h' });
  expect((await parent.waitForReply({ text: 'New drafts are waiting' })).text).toContain('Review next');
});

test('a next round that comes to an empty queue is announced at once', async () => {
  const { gate, openCampaign } = await startCampaignGate();
  const { parent, ids } = await openCampaign([letter(0)]);
  await gate.withdraw(ids[0]!);
  await parent.waitFor({ button: false });

  await gate.open(letter(1), 'all', '#outreach-review', { campaign: 'spring', revises: ids[0]! });
  expect((await parent.waitForReply({ text: 'New drafts are waiting' })).text).toContain('Review next');
});
