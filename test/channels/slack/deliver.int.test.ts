import { expect, test } from 'vitest';
import { DRAFT, skipTime, startSlackGate } from '../../support/slack.ts';

test('a permanent fault fails at once and says how to mend it', async () => {
  const { slack, gate } = await startSlackGate({ deliveryWindow: '1h' });
  slack.user('dev').deleted = true;
  const advice = {
    '#general': 'invite the bot to #general',
    '#board-private': 'invite the bot to #board-private',
    [slack.channel('general').id]: 'invite the bot to',
    [slack.channel('old-reviews').id]: 'is archived',
    [slack.user('dev').id]: 'not an active person',
    [slack.user('deploybot').id]: 'not an active person',
    '@legal': 'User groups go in approvers',
  };
  const failure = (address: string, options = {}) =>
    expect(gate.humanGate(DRAFT, 'all', address, options)).rejects;
  const saying = (words: string) => ({
    code: 'channel-unreachable',
    message: expect.stringContaining(words),
  });
  for (const [address, words] of Object.entries(advice)) await failure(address).toMatchObject(saying(words));

  await failure('#outreach-review', { approvers: ['@nobody'] }).toMatchObject(
    saying('no user group @nobody'),
  );
  await failure('#legal-private', { quorum: 3 }).toMatchObject(saying('The quorum is 3'));
  slack.faults.removeScope('chat:write');
  await failure('#outreach-review').toMatchObject(saying('Add the chat:write scope'));
  slack.faults.revokeToken('bot');
  await failure('#outreach-review').toMatchObject(saying('SLACK_BOT_TOKEN'));
});

test('a review reaches a private channel by name over several pages, and a person by direct message', async () => {
  const { slack, ask, ana, chloe } = await startSlackGate({}, { quirks: { maxPageSize: 1 } });
  expect((await ask(DRAFT, { quorum: 3 }, ' #Legal-Private ')).card.channelId).toBe(
    slack.channel('legal-private').id,
  );

  const { card, result } = await ask(DRAFT, {}, chloe.id);
  expect(chloe.directMessages()).toHaveLength(1);
  expect(ana.directMessages()).toEqual([]);
  await chloe.sendDirectMessage('approve');
  await chloe.waitForEphemeral({ text: 'did not decide anything' });
  await chloe.reply(card, 'Approved!');
  expect((await result()).reviewers).toMatchObject([{ name: 'Chloe Martin' }]);
});

test('ten calls with one key give one card, even when the answer to its post is lost', async () => {
  const { slack, gate, ana } = await startSlackGate();
  slack.faults.loseReply('chat.postMessage');
  const calls = Array.from({ length: 10 }, () =>
    gate.humanGate(DRAFT, 'all', '#outreach-review', { key: 'one' }),
  );
  const card = await slack.waitForMessage({ button: 'Approve' });
  await ana.reply(card, 'approve');
  expect(new Set((await Promise.all(calls)).map(({ reviewId }) => reviewId)).size).toBe(1);
  await card.waitFor({ button: false });
  expect(slack.messages({ from: 'human-gate' })).toHaveLength(1);
});

test('no page or file is posted twice after an unclear failure', async () => {
  const { slack, ask } = await startSlackGate();
  slack.faults.fail('chat.postMessage', 'internal_error', {
    afterActing: true,
    when: (args) => Boolean(args['thread_ts']),
  });
  slack.faults.loseReply('files.completeUploadExternal');
  const { card } = await ask({
    body: 'word '.repeat(1200),
    attachments: [{ filename: 'a.txt', content: 'A' }],
  });
  expect(card.replies.map(({ files }) => files.length)).toEqual([0, 1]);
});

test('a 429 delays a post for longer than the delivery window without failing it', async () => {
  const { slack, ask } = await startSlackGate({ deliveryWindow: 500 });
  slack.faults.fail('chat.postMessage', 429, { times: 2, retryAfter: 1 });
  const { status } = await ask();
  expect(await status()).toBe('pending');
  expect(slack.calls('chat.postMessage')).toHaveLength(3);
  expect(slack.calls('conversations.history')).toEqual([]);
});

test('a burst of reviews is posted once each, whatever the rate limit says', async () => {
  const timing = { rateLimitSpeed: 20 };
  const { slack, gate } = await startSlackGate({ slackPostsPerSecond: 15, deliveryWindow: 500 }, { timing });
  await Promise.all(
    Array.from({ length: 30 }, (_none, index) => gate.open(`Draft ${index}`, 'all', '#outreach-review')),
  );
  await expect.poll(() => slack.messages({ button: 'Approve' }).length).toBe(30);
  expect(new Set(slack.messages().map(({ notification }) => notification)).size).toBe(30);
});

test('a card that was posted as its review was withdrawn is found and closed', async () => {
  const { slack, gate } = await startSlackGate();
  slack.faults.fail('chat.postMessage', 503, { afterActing: true });
  const { id } = await gate.open(DRAFT, 'all', '#outreach-review');
  const card = await slack.waitForMessage({ text: 'Pricing' });
  await gate.withdraw(id!);
  await card.waitFor({ button: false, text: 'Withdrawn' });
});

test('a review whose card was deleted moves on to its fallback', async () => {
  const { slack, ask, ana, ben } = await startSlackGate();
  const { card } = await ask(DRAFT, { quorum: 2, fallback: '#escalations' });
  const seen = card.snapshot();
  await ana.delete(card);
  await ben.click(seen, 'Approve');
  await slack.waitForMessage({ channel: 'escalations', text: '1 of 2 approvals' });
});

test('a direct message shows the context to a member, and not to a guest', async () => {
  const { slack, ask } = await startSlackGate();
  const cardFor = async (name: string) =>
    (await ask(DRAFT, { context: 'Our floor' }, slack.person(name).id)).card.text;
  expect(await cardFor('ana')).toContain('Our floor');
  for (const name of ['gus', 'olga']) expect(await cardFor(name)).not.toContain('Our floor');
});

test('a reminder mentions only those who are awaited', async () => {
  const { slack, ask, chloe, dev } = await startSlackGate();
  const { card } = await ask(DRAFT, { approvers: ['@legal'], quorum: 2, remindAfter: '1h' });
  expect(card.pings).toEqual([chloe.id, dev.id]);
  await chloe.click(card, 'Approve');
  await card.waitFor({ text: /1 of 2 approvals\s+✅ Chloe Martin approved\s+⏳ Waiting for @Dev Patel/ });

  skipTime(3_600_000);
  const reminder = await card.waitForReply({ text: '1 more approval' });
  expect(reminder.pings).toEqual([dev.id]);
  expect(slack.violations()).toEqual([]);
});
