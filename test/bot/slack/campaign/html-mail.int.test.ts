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

const tracked = (name: string, preheader: string, discount = '40%') => ({
  to: `${name.toLowerCase()}@client.example`,
  subject: 'Spring pricing',
  html: `<html><body><div style="display:none;max-height:0;overflow:hidden">${preheader}${'&zwnj;&nbsp;'.repeat(30)}</div>
<p>Hi ${name},</p><p>All plans are <b>${discount}</b> off until Friday.</p>
<p><a href="https://click.acme.example/ls/click?upn=${name.repeat(30)}&amp;off=40">See the plans</a></p></body></html>`,
});

test.each([
  ['an ordinary preheader', 'Our spring offer', 'Our spring offer', false],
  ['a preheader that is edited too', 'Save 40% this week', 'Save 30% this week', false],
  ['a preheader that is left stale at first', 'Save 40% this week', 'Save 30% this week', true],
])('fix-once changes mails with a tracking link and %s', async (_case, was, now, leftStale) => {
  const { gate, openCampaign, press, ana } = await startCampaignGate();
  const names = ['Sam', 'Kim', 'Ola'];
  const { parent, ids } = await openCampaign(names.map((name) => tracked(name, was)));
  const queue = await openQueue(ana, parent);
  await queue.click('Edit');
  await queue.waitFor({ field: 'Decision' });
  const type = (old: string, words: string) =>
    queue.fill('html wording', queue.value('html wording').replace(old, words));
  type('are 40% off', 'are 30% off');
  await queue.select('Decision', 'Approve');
  if (leftStale) {
    await submit(queue);
    expect(queue.text).toMatch(/“40%” changed in the body, but not in the preheader/);
  }
  type(was, now);
  await submitOver(queue, /./);

  expect((await press(queue)).text).toContain('Changed 2 drafts.');
  await press(queue);
  await press(queue);
  for (const [index, name] of names.entries())
    expect((await gate.wait(ids[index]!)).content).toEqual(tracked(name, now, '30%'));
});
