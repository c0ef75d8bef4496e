import { expect, test } from 'vitest';
import { startSandbox } from '../../src/sandbox/index.ts';
import { outcome, withCard } from './setup.ts';

async function withEvents(options: Parameters<typeof withCard>[0] = {}) {
  const sandbox = await withCard(options);
  const events: object[] = [];
  sandbox.app.event(/^reaction_/, async ({ event }) => void events.push(event));
  return { ...sandbox, events, item: { channel: sandbox.channel, timestamp: sandbox.card.ts } };
}

test("a person's reactions reach the app as events, under Slack's names", async () => {
  const { ana, card, channel, slack, events } = await withEvents();

  await ana.react(card, '👎');
  await ana.react(card, ':thumbsdown:');
  await ana.react(card, '👍🏽');
  await ana.unreact(card, '-1');

  const common = {
    user: ana.id,
    item: { type: 'message', channel, ts: card.ts },
    item_user: slack.botUserId,
  };
  await expect
    .poll(() => events)
    .toMatchObject([
      { type: 'reaction_added', reaction: '-1', ...common },
      { type: 'reaction_added', reaction: '+1::skin-tone-4', ...common },
      { type: 'reaction_removed', reaction: '-1', ...common },
    ]);
  expect(card.reactions).toEqual({ '+1::skin-tone-4': ['ana'] });
  await expect(ana.react(card, 'no such thing')).rejects.toThrow('not an emoji');
});

test('reactions survive an update, and come with history, replies and reactions.get', async () => {
  const { ana, card, channel, client, slack, item } = await withEvents();
  await ana.react(card, '✅');
  await client.reactions.add({ ...item, name: 'white_check_mark' });
  await client.chat.update({ channel, ts: card.ts, text: 'Changed' });

  const read = [
    (await client.conversations.history({ channel })).messages?.[0],
    (await client.conversations.replies({ channel, ts: card.ts })).messages?.[0],
    (await client.reactions.get(item)).message,
  ];

  const reactions = [{ name: 'white_check_mark', users: [ana.id, slack.botUserId], count: 2 }];
  expect(read.map((message) => message?.reactions)).toEqual([reactions, reactions, reactions]);
  expect(await card.waitForReaction('✅')).toBe(card);
});

test("the app's reactions get Slack's errors", async () => {
  const { client, card, item } = await withEvents();
  const add = (more = {}) => outcome(client.reactions.add({ ...item, name: 'eyes', ...more }));
  const remove = () => outcome(client.reactions.remove({ ...item, name: 'eyes' }));

  expect([await add(), await add(), await remove(), await remove()]).toEqual([
    'ok',
    'already_reacted',
    'ok',
    'no_reaction',
  ]);
  expect(card.raw).not.toHaveProperty('reactions');
  expect(await add({ name: ':eyes:' })).toBe('invalid_name');
  expect(await add({ timestamp: '1.000001' })).toBe('message_not_found');
  expect(await add({ timestamp: 'now' })).toBe('bad_timestamp');
  expect(await add({ timestamp: '' })).toBe('no_item_specified');
  expect(await add({ channel: 'C0NOWHERE' })).toBe('channel_not_found');
});

test('an app without the scopes cannot react, and hears of no reaction', async () => {
  const { ana, card, client, events, item, slack } = await withEvents({
    withoutScopes: ['reactions:read', 'reactions:write'],
  });

  await ana.react(card, '👎');
  await slack.sendEvent({ type: 'reaction_removed', reaction: 'last', item: { channel: item.channel } });

  await expect.poll(() => events).toMatchObject([{ reaction: 'last' }]);
  expect(await outcome(client.reactions.add({ ...item, name: 'eyes' }))).toBe('missing_scope');
  expect(await outcome(client.reactions.get(item))).toBe('missing_scope');
  await expect(startSandbox({ withoutScopes: ['reaction:read'] })).rejects.toThrow('is not one of');
});
