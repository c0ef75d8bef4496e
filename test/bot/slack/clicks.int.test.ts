import { expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '../../../src/app/runtime.ts';
import { waitUntilDelivered } from '../../support/delivered.ts';
import { deskChannel, startGate } from '../../support/gate.ts';
import { lacks } from '../../support/programs.ts';
import { startRedis } from '../../support/redis.ts';
import { scratchFolder } from '../../support/scratch.ts';
import {
  approveWithEdits,
  DRAFT,
  openEditor,
  skipTime,
  startSlackGate,
  submit,
} from '../../support/slack.ts';

test('guests, outsiders and the requester change nothing, and are told why in private', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const { card, status } = await ask(DRAFT, { requestedBy: 'ana@acme.example' });
  for (const person of [slack.person('gus'), slack.person('olga')]) {
    for (const label of ['Approve', 'Edit', 'Reject']) await person.click(card, label);
    await person.reply(card, 'approve');
    await expect.poll(() => person.ephemerals({ text: 'only when named as approvers' }).length).toBe(4);
  }
  await ana.click(card, 'Approve');
  await ana.waitForEphemeral({ text: 'You asked for this review' });
  expect(await status()).toBe('pending');
  expect(slack.messages({ from: 'human-gate' })).toHaveLength(1);
});

test('a guest and a Slack Connect user count when named, and one person counts once', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const [gus, olga] = [slack.person('gus'), slack.person('olga')];
  const { card, result } = await ask(DRAFT, { approvers: ['gus@freelance.example', olga.id], quorum: 2 });
  await ana.click(card, 'Approve');
  await ana.waitForEphemeral({ text: 'not one of the approvers' });
  await Promise.all([gus.click(card, 'Approve'), gus.click(card, 'Approve')]);
  await gus.waitForEphemeral({ text: 'already approved' });
  await olga.click(card, 'Approve');
  expect((await result()).reviewers.map(({ id }) => id)).toEqual([gus.id, olga.id]);
});

test('someone who leaves the user group with a form open can no longer decide', async () => {
  const { slack, ask, chloe, dev } = await startSlackGate();
  const { card, result } = await ask(DRAFT, { approvers: ['@legal'] });
  const modal = await openEditor(chloe, card);
  slack.group('legal').members = [dev.id];
  skipTime(5000);
  expect(await submit(modal, 'Approve')).toContain('not one of the approvers');
  await dev.click(card, 'Approve');
  await result();
  await card.waitFor({ text: 'Approved by Dev Patel.' });
});

test('a late click or an open form cannot approve a review that has ended, and each hears how it did', async () => {
  const { channel: onlooker, desk } = deskChannel();
  const { gate, ask, ana, ben } = await startSlackGate({ channels: [onlooker] });
  const endings: Record<string, (review: Awaited<ReturnType<typeof ask>>) => unknown> = {
    'Rejected by Ben Okafor': ({ card }) => ben.reply(card, 'reject'),
    'Withdrawn by the requester': ({ id }) => gate.withdraw(id),
    'Replaced by a newer draft': ({ id }) => ask('Another draft', { revises: id }),
    xpired: ({ id }) => waitUntilDelivered(desk(), id).then(() => skipTime(3_600_000)),
  };
  for (const [words, end] of Object.entries(endings)) {
    const review = await ask(DRAFT, { timeout: '1h' });
    const seen = review.card.snapshot();
    const modal = await openEditor(ana, review.card);
    await end(review);
    await review.card.waitFor({ button: false, text: words });

    expect(await submit(modal, 'Approve')).toContain(words);
    await modal.cancel();
    await ana.click(seen, 'Approve');
    await ana.waitForEphemeral({ text: words });
    expect(await review.status()).not.toBe('approved');
  }
});

test('a click on the text as it was before an edit does not approve the new one, whose button asks first', async () => {
  const { ask, ana, ben } = await startSlackGate();
  const { card, status } = await ask(DRAFT, { quorum: 2 });
  const seen = card.snapshot();
  await approveWithEdits(ana, card, { subject: 'New pricing' });
  await card.waitFor({ text: '1 of 2 approvals' });
  expect(JSON.stringify(seen.blocks)).not.toContain('"confirm"');
  expect(JSON.stringify(card.blocks)).toMatch(/"confirm":.*Ana \w+ edited this draft/);
  await ben.click(seen, 'Approve');
  await ben.waitForEphemeral({ text: 'The text has changed since you saw it' });
  expect(await status()).toBe('pending');
});

test("a click on another store's card, or on a deleted review, is explained", async () => {
  const { slack, gate, gateConfig, ask, ana } = await startSlackGate();
  const { id, card } = await ask();
  const other = startGate({ ...gateConfig, port: 0, dataDir: scratchFolder() });
  await other.open(DRAFT, 'all', '#escalations');
  await slack.waitForSockets(2);
  await ana.click(card, 'Approve', { socket: 1 });
  await ana.waitForEphemeral({ text: 'belongs to another human-gate' });

  const seen = card.snapshot();
  await gate.withdraw(id);
  await card.waitFor({ button: false });
  const { core, close } = await openRuntime({ config: gateConfig });
  await expect.poll(async () => core.store.remove((await core.store.read(id))!)).toBe(true);
  await close();
  await ana.click(seen, 'Approve', { socket: 0 });
  await ana.waitForEphemeral({ text: 'not known here' });
});

test('someone who clicks without having joined the channel is answered in a direct message', async () => {
  const { slack, ask, ana, ben } = await startSlackGate();
  slack.kick('outreach-review', 'ben');
  const { card } = await ask(DRAFT, { approvers: [ana.id] });
  await ben.click(card, 'Approve');
  await ben.waitForDirectMessage({ text: 'not one of the approvers' });
});

test('a click on a later round is answered in the thread and in the channel, since it shows in both', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const { id, card: first, result } = await ask();
  await ana.reply(first, 'blocker: no source');
  await result();
  await first.waitFor({ button: false });
  const { card } = await ask('Another draft', { revises: id, requestedBy: ana.id });
  await ana.click(card, 'Approve');
  const inThread = () => slack.calls('chat.postEphemeral').map(({ args }) => 'thread_ts' in args);
  await expect.poll(inThread).toEqual([true, false]);
});

test('a card loses its buttons even when Slack refuses the closed one', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const { card } = await ask();
  slack.faults.fail('chat.update', 'msg_blocks_too_long', { times: 1 });
  await ana.click(card, 'Approve');
  await card.waitFor({ button: false, text: 'Approved by Ana' });
});

test('approving over a block takes a reason', async () => {
  const { ask, ana } = await startSlackGate();
  const findings = [{ code: 'tests', severity: 'block', detail: 'Two tests fail.' }] as const;
  const { card, result } = await ask(DRAFT, { findings });
  await ana.reply(card, 'approve');
  await ana.waitForEphemeral({ text: 'give a reason' });

  const modal = await (await ana.openModal(card, 'Approve')).waitFor({ text: 'Two tests fail.' });
  modal.fill('Reason', 'They are flaky.');
  await submit(modal);
  expect(await result()).toMatchObject({ approved: true, reason: 'They are flaky.' });
  await card.waitFor({ text: /They are flaky\.[^]*Two tests fail\./, button: false });
});

test.skipIf(lacks('redis'))(
  'with the store down, people are told so and a form keeps what was typed',
  async () => {
    const redis = await startRedis();
    onTestFinished(() => redis.stop());
    const { slack, ask, ana, ben } = await startSlackGate({ redisUrl: redis.url });
    const { card } = await ask();
    const modal = await openEditor(ben, card);
    modal.fill('subject', 'Our offer');
    await redis.stop();

    await ana.click(card, 'Approve');
    await ana.waitForEphemeral({ text: 'could not take that' });
    expect(await submit(modal, 'Approve')).toContain('could not take that');
    expect(modal.value('subject')).toBe('Our offer');
    expect(slack.violations()).toEqual([]);
  },
);
