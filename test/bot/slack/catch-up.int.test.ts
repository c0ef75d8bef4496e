import { expect, test } from 'vitest';
import { startGate } from '../../support/gate.ts';
import { DRAFT, openEditor, skipTime, startSlackGate } from '../../support/slack.ts';

test('with 120 cards waiting, a rejection typed while the gate was down beats a click after the restart', async () => {
  const timing = { rateLimitSpeed: 1, postBurst: 1000 };
  const { slack, gate, gateConfig, ask, ana, ben } = await startSlackGate({}, { timing });
  const { id, card } = await ask();
  for (let draft = 1; draft < 120; draft++) await gate.open(`Draft ${draft}`, 'all', '#outreach-review');
  await expect.poll(() => slack.messages({ button: 'Reject' }), { timeout: 60_000 }).toHaveLength(120);
  await gate.close();
  slack.faults.dropEvents();
  await ben.reply(card, 'reject: wrong price');

  const restarted = startGate({ ...gateConfig, slackPostsPerSecond: 1 });
  const result = restarted.wait(id);
  await expect.poll(() => slack.calls('conversations.replies').length).toBeGreaterThanOrEqual(10);
  await ana.click(card, 'Approve');
  expect(await result).toMatchObject({ outcome: 'rejected', reason: 'wrong price' });
  await ana.waitForEphemeral({ text: 'This review has ended' });
  expect(slack.calls('conversations.replies').filter(({ error }) => error)).toEqual([]);
});

test('while Slack rate limits, approvals are pending, and end as their threads say', async () => {
  const { slack, ask, ana, ben } = await startSlackGate();
  const [refused, remarked, quiet] = [await ask(), await ask(), await ask()];
  await ask();
  slack.faults.dropEvents();
  await ben.reply(refused.card, 'reject: wrong price');
  await ben.reply(remarked.card, 'Sam has left that firm');
  slack.faults.fail('conversations.replies', 429, { times: Infinity });

  await ana.click(refused.card, 'Approve');
  await ana.click(remarked.card, 'Approve');
  await expect.poll(() => ana.ephemerals({ text: /pending/i })).toHaveLength(2);
  const form = await openEditor(ana, quiet.card);
  await form.select('Decision', 'Approve');
  await form.submit();
  await form.waitFor({ title: 'Approval pending' });
  expect(await quiet.status()).toBe('pending');

  slack.faults.clear();
  expect((await refused.result()).outcome).toBe('rejected');
  expect((await quiet.result()).approved).toBe(true);
  const lapsed = await remarked.card.waitForReply({ from: 'human-gate', text: 'Sam has left that firm' });
  expect(lapsed.pings).toEqual([ana.id]);
  expect(await remarked.status()).toBe('pending');
});

test('a reply that is read late is answered by direct message', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const { card, result } = await ask();
  await ask();
  slack.faults.dropEvents();
  await ana.reply(card, 'ok');
  skipTime(10 * 60_000);
  slack.faults.dropSockets();
  await ana.click(await ana.waitForDirectMessage({ text: 'About your reply “ok”' }), 'Approve');
  expect((await result()).approved).toBe(true);
});

test('a reply under a closed card is taken although Slack fails at first', async () => {
  const { slack, ask, ana, ben } = await startSlackGate();
  const { card, result } = await ask();
  await ana.click(card, 'Approve');
  await result();
  slack.faults.fail('users.info', 503, { times: 2 });
  await ben.reply(card, 'reject: wrong price');
  await card.waitForReply({ from: 'human-gate', text: 'reject: wrong price' });
});

test('words and a 👎 under closed cards are found after a long stop, and quiet threads are not read', async () => {
  const { slack, gate, gateConfig, ask, ana, ben, chloe } = await startSlackGate();
  const [refused, frowned, quiet] = [await ask(), await ask(), await ask()];
  for (const { card } of [refused, frowned, quiet]) {
    await ana.click(card, 'Approve');
    await card.waitFor({ button: false });
  }
  await gate.close();
  slack.faults.dropEvents();
  await ben.reply(refused.card, 'reject: wrong customer');
  await chloe.react(frowned.card, '👎');
  skipTime(3 * 86_400_000);
  const readsOfQuiet = () =>
    slack.calls('conversations.replies').filter(({ args }) => args.ts === quiet.card.ts);
  const before = readsOfQuiet().length;

  slack.faults.fail('conversations.history', 503);
  const restarted = startGate(gateConfig);
  await restarted.open('Another draft', 'all', '#escalations');
  await ben.waitForDirectMessage({ text: /reject: wrong customer[^]*it is now stopped/ });
  await chloe.waitForDirectMessage({ text: 'About your reaction 👎', button: 'Reject' });
  await expect(restarted.claim(refused.id, DRAFT)).rejects.toMatchObject({ code: 'not-approved' });
  expect(readsOfQuiet()).toHaveLength(before);
});
