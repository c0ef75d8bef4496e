import { expect, test } from 'vitest';
import { freePort } from '../../support/free-port.ts';
import { startGate } from '../../support/gate.ts';
import { letters, openQueue, startCampaignGate } from '../../support/slack-campaign.ts';
import { DRAFT, openEditor } from '../../support/slack.ts';

type Started = Awaited<ReturnType<typeof startCampaignGate>>;
type Faults = Started['slack']['faults'];

/** Keeps the gate from learning who pressed, so that it has to put up a placeholder. */
function slowDown({ slack, pass }: Started) {
  pass(120_000);
  return slack.faults.hold('users.info');
}

/** Stops the gate in the middle of its work, and starts another on the same store. */
async function replaceGate({ gate, gateConfig, slack }: Started) {
  await gate.close();
  const port = await freePort();
  slack.requestUrl = `http://127.0.0.1:${port}/slack/events`;
  await startGate({ ...gateConfig, port }).open(DRAFT, 'all', '#escalations');
  await slack.waitForMessage({ channel: 'escalations', button: 'Reject' });
}

const UPDATE_FAULTS: Record<string, (faults: Faults) => void> = {
  'is rate limited': (faults) => faults.fail('views.update', 429, { retryAfter: 1 }),
  'meets an outage': (faults) => faults.fail('views.update', 503, { times: 2 }),
};

test.each(Object.entries(UPDATE_FAULTS))(
  '"Loading" and "Saving" give way to the draft when the update %s',
  async (_name, inject) => {
    const started = await startCampaignGate();
    const { slack, ana, openCampaign } = started;
    const { parent, statuses } = await openCampaign(letters(2));
    const opening = slowDown(started);
    const modal = await ana.openModal(parent, 'Review next');
    expect(modal.text).toContain('Loading the draft…');
    inject(slack.faults);
    opening.release();
    await modal.waitFor({ text: 'Buyer0' });

    const saving = slowDown(started);
    await modal.submit();
    expect(modal.text).toContain('Saving your answer…');
    inject(slack.faults);
    saving.release();
    await modal.waitFor({ text: 'Buyer1' });
    expect(await statuses()).toEqual(['approved', 'pending']);
    expect(slack.violations()).toEqual([]);
  },
);

test('the form arrives although the answer to views.open is lost and the update overtakes the opening', async () => {
  const started = await startCampaignGate();
  const { slack, ana, ask } = started;
  const { card } = await ask();
  const opening = slowDown(started);
  slack.faults.loseReply('views.open');
  slack.faults.fail('views.update', 'not_found');
  const modal = await ana.openModal(card, 'Edit');
  opening.release();
  await modal.waitFor({ field: 'Decision' });
  expect(ana.ephemerals()).toEqual([]);
});

test('someone whose modal never opened is told so', async () => {
  const started = await startCampaignGate();
  const { slack, ana, ask } = started;
  const { card } = await ask();
  const opening = slowDown(started);
  slack.faults.fail('views.open', 503);
  await ana.click(card, 'Edit');
  await expect.poll(() => slack.calls('views.open')).toHaveLength(1);
  opening.release();
  await ana.waitForEphemeral({ text: 'try again' });
});

test('a form that Slack refuses gives way to advice', async () => {
  const started = await startCampaignGate();
  const { slack, ana, ask } = started;
  const { card } = await ask();
  const opening = slowDown(started);
  const modal = await ana.openModal(card, 'Edit');
  slack.faults.fail('views.update', 'view_too_large');
  opening.release();
  await modal.waitFor({ text: /Slack refused to show this[^]*whoever runs the gate/ });
});

test('"Try again" gets past a call that hangs, and that call does not replace the form later', async () => {
  const started = await startCampaignGate();
  const { slack, ana, ask } = started;
  const { card } = await ask();
  const opening = slowDown(started);
  const modal = await ana.openModal(card, 'Edit');
  const update = slack.faults.hold('views.update');
  opening.release();
  const hanging = await update.reached;
  await modal.click('Try again');
  (await modal.waitFor({ field: 'Decision' })).fill('subject', 'Our offer');

  update.release();
  await expect.poll(() => hanging.error).toBe('hash_conflict');
  expect(modal.value('subject')).toBe('Our offer');
});

test('another process serves the placeholders of a gate that has stopped', async () => {
  const started = await startCampaignGate();
  const { slack, ana, ben, chloe, dev, ask, openCampaign } = started;
  const { parent } = await openCampaign(letters(3));
  const { card } = await ask();
  const [queue, form] = [await openQueue(ana, parent), await openEditor(ben, card)];
  await form.select('Decision', 'Approve');
  for (const _person of [ana, ben, chloe, dev]) slowDown(started);
  const [loadingForm, loadingQueue] = await Promise.all([
    chloe.openModal(card, 'Edit'),
    dev.openModal(parent, 'Review next'),
    queue.submit(),
    form.submit(),
  ]);
  await replaceGate(started);

  await loadingForm.click('Try again');
  await loadingForm.waitFor({ field: 'Decision' });
  await queue.click('Continue');
  await queue.waitFor({ text: 'Buyer0' });
  await loadingQueue.click('Try again');
  await loadingQueue.waitFor({ text: /Hi Buyer\d/ });
  expect(form.text).toContain('go back and send the form again');
  await form.cancel();
  await form.submit();
  await card.waitFor({ text: 'Approved by Ben' });
  expect(slack.violations()).toEqual([]);
});

test('a late refusal reaches its reviewer in a direct message when "Saving" cannot be replaced', async () => {
  const started = await startCampaignGate();
  const { gate, slack, ana, ask } = started;
  const { id, card } = await ask();
  const modal = await openEditor(ana, card);
  await modal.select('Decision', 'Approve');
  await gate.withdraw(id);
  await card.waitFor({ button: false });
  const saving = slowDown(started);
  await modal.submit();
  slack.faults.fail('views.update', 'access_denied', { times: Infinity });
  saving.release();
  await ana.waitForDirectMessage({ text: /not saved[^]*Withdrawn/ });
});
