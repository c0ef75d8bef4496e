import { expect, test } from 'vitest';
import { allDelivered, countReads } from '../../../support/count-reads.ts';
import { letters, openQueue, startCampaignGate } from '../../../support/slack-campaign.ts';

const SIZE = 150;

test("a press, the campaign's message, App Home and /gate count every draft without reading them", async () => {
  const { desk, ask, openCampaign, press, slack, ana } = await startCampaignGate();
  const { parent } = await openCampaign(letters(SIZE), { timeout: '1d' });
  await ask('Refund order 1042.', { timeout: '30m' });
  await allDelivered(desk(), 'slack');
  const queue = await openQueue(ana, parent);

  const pressed = await countReads(async () => {
    expect((await press(queue)).title).toBe(`Review: ${SIZE - 1} left`);
    await slack.waitForMessage({ text: `${SIZE - 1} waiting, 1 approved` });
  });
  const listed = await countReads(async () => {
    const order = new RegExp(`${SIZE} drafts waiting for you[^]*Refund order[^]*spring · ${SIZE - 1} drafts`);
    expect((await ana.openHome()).text).toMatch(order);
    await ana.command('/gate');
    await ana.waitForEphemeral({ text: order });
  });
  expect(Math.max(pressed, listed)).toBeLessThan(SIZE * 0.6);
});
