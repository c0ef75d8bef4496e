import { expect, test } from 'vitest';
import { openQueue, startCampaignGate, submitOver } from '../../../support/slack-campaign.ts';
import { submit } from '../../../support/slack.ts';

const offer = (name: string, discount = '40%') => ({
  body: `Hi ${name}, all plans are ${discount} off until Friday.`,
  html: `<div style="display:none">Our spring offer</div><p>Hi ${name}, all plans are <b>${discount}</b> off until Friday.</p>`,
});

test('a preheader bars no draft from the list, and a mismatch is still warned of after a fix-once', async () => {
  const { gate, openCampaign, press, ana } = await startCampaignGate();
  const { parent, ids } = await openCampaign([offer('Sam'), offer('Kim')]);
  const list = await openQueue(ana, parent, 'Review as a list');
  expect(list.text).toContain('preheader: Our spring offer');
  expect(list.submitLabel).toBe('Approve those shown');
  await list.cancel();

  const queue = await openQueue(ana, parent);
  const edit = async (labels: string[], was: string, now: string) => {
    await queue.click('Edit');
    await queue.waitFor({ field: 'Decision' });
    for (const label of labels) queue.fill(label, queue.value(label).replace(was, now));
    await queue.select('Decision', 'Approve');
  };
  await edit(['body', 'html wording'], '40%', '30%');
  await submitOver(queue, /./);
  await press(queue);
  await edit(['body'], 'Friday', 'Monday');
  await submit(queue);
  expect(queue.text).toMatch(/“html” still has “Friday”/);

  queue.fill('html wording', queue.value('html wording').replace('Friday', 'Monday'));
  await queue.submit();
  const { body, html } = offer('Kim', '30%');
  expect((await gate.wait(ids[1]!)).content).toEqual({
    body: body.replace('Friday', 'Monday'),
    html: html.replace('Friday', 'Monday'),
  });
});
