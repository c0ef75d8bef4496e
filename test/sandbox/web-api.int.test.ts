import { expect, test } from 'vitest';
import { buttons, input, literal, modal, openSandbox, option, outcome, plain, section } from './setup.ts';

const x = (length: number) => 'x'.repeat(length);
const button = (more: object) => ({
  type: 'actions',
  elements: [{ type: 'button', text: plain('Go'), ...more }],
});

const TWO_LISTS = {
  type: 'static_select',
  options: [option('A')],
  option_groups: [{ label: plain('Group'), options: [option('B')] }],
};

const MESSAGES: [string, any[], string][] = [
  ['a full section', [section(x(3000))], 'ok'],
  ['an overlong section', [section(x(3001))], 'invalid_blocks'],
  ['a section that is overlong in UTF-16 units', [section('🎉'.repeat(1501))], 'invalid_blocks'],
  ['an empty section', [section('')], 'invalid_blocks'],
  ['50 blocks', Array(50).fill({ type: 'divider' }), 'ok'],
  ['51 blocks', Array(51).fill({ type: 'divider' }), 'invalid_blocks'],
  ['an overlong header', [{ type: 'header', text: plain(x(151)) }], 'invalid_blocks'],
  ['11 context elements', [{ type: 'context', elements: Array(11).fill(plain('a')) }], 'invalid_blocks'],
  ['an overlong button label', [button({ text: plain(x(76)) })], 'invalid_blocks'],
  ['an overlong button value', [button({ value: x(2001) })], 'invalid_blocks'],
  ['a repeated action id', [buttons('Go', 'Go')], 'invalid_blocks'],
  ['a repeated block id', Array(2).fill({ type: 'divider', block_id: 'a' }), 'invalid_blocks'],
  ['a menu with both options and groups', [{ type: 'actions', elements: [TWO_LISTS] }], 'invalid_blocks'],
  [
    'a box whose minimum is over its maximum',
    [input('A', { min_length: 5, max_length: 4 })],
    'invalid_blocks',
  ],
  ['an unknown block', [{ type: 'banner' }], 'invalid_blocks'],
  ['an unknown property', [section('a', { emoji: true })], 'invalid_blocks'],
  ['empty rich text', [literal('')], 'invalid_blocks'],
  ['long rich text', [literal(x(11_000))], 'ok'],
  ['too much text in all', [literal(x(9000)), section(x(2001))], 'msg_blocks_too_long'],
];

test('Block Kit limits hold on post and on update alike', async () => {
  const { client, channel } = await openSandbox();
  const { ts } = await client.chat.postMessage({ channel, text: 'First' });
  for (const [name, blocks, expected] of MESSAGES) {
    const posted = await outcome(client.chat.postMessage({ channel, text: 'a', blocks }));
    const updated = await outcome(client.chat.update({ channel, ts: ts!, text: 'a', blocks }));
    expect([name, posted, updated]).toEqual([name, expected, expected]);
  }
  expect(await outcome(client.chat.update({ channel, ts: ts!, text: x(4001) }))).toBe('msg_too_long');
});

test('a bad view is refused with a pointer to its fault', async () => {
  const { client, slack } = await openSandbox();
  const faultOf = (view: any) =>
    client.views
      .open({ trigger_id: 'none', view })
      .catch(({ data }) => data.response_metadata.messages?.[0] ?? data.error);
  const menu = { type: 'static_select', options: [option('A')], initial_option: option('B') };

  expect(await faultOf(modal(x(25), []))).toBe(
    '[ERROR] must be less than 25 characters [json-pointer:/view/title/text]',
  );
  expect(await faultOf(modal('A', [input('B')], { submit: undefined }))).toContain('`submit`');
  expect(await faultOf(modal('A', [], { private_metadata: x(3001) }))).toContain('/view/private_metadata');
  expect(await faultOf(modal('A', Array(101).fill({ type: 'divider' })))).toContain('no more than 100');
  expect(await faultOf(modal('A', [input('B', menu)]))).toContain('must exactly match');
  expect(await faultOf(modal('A', Array(90).fill(section(x(3000)))))).toBe('view_too_large');
  const long = modal('A', [input('B', { initial_value: x(3001) })]);
  expect(await faultOf(long)).toContain('initial_value');
  slack.quirks.initialValueCapped = false;
  expect(await faultOf(long)).toBe('invalid_trigger_id');
});

test('markdown blocks share one limit, however much text a message may hold', async () => {
  const { client, channel } = await openSandbox({ quirks: { maxBlockText: 50_000 } });
  const post = (...lengths: number[]) => {
    const blocks = lengths.map((length) => ({ type: 'markdown', text: x(length) }));
    return outcome(client.chat.postMessage({ channel, text: 'a', blocks }));
  };

  expect([await post(6000, 6000), await post(6000, 6001)]).toEqual(['ok', 'msg_blocks_too_long']);
});

test('a direct conversation has one allowance of posts, by user id or by its own', async () => {
  const { client, ana } = await openSandbox({ timing: { rateLimitSpeed: 0.0001, postBurst: 1 } });
  const { channel } = await client.chat.postMessage({ channel: ana.id, text: 'a' });

  expect(await outcome(client.chat.postMessage({ channel: channel!, text: 'a' }))).toBe(
    'slack_webapi_rate_limited_error',
  );
});

test('each kind of destination gives its documented answer', async () => {
  const { client, slack, ana, channel } = await openSandbox();
  const post = (to: string) => outcome(client.chat.postMessage({ channel: to, text: 'Hi' }));

  const answers = await Promise.all(
    ['#nowhere', '#general', '#board-private', '#old-reviews', '#legal-private', ana.id].map(post),
  );

  expect(answers).toEqual([
    'channel_not_found',
    'not_in_channel',
    'channel_not_found',
    'is_archived',
    'ok',
    'ok',
  ]);
  expect(ana.directMessages()).toHaveLength(1);
  slack.invite('general');
  expect(await post('#general')).toBe('ok');
  expect(await outcome(client.conversations.info({ channel: '#general' }))).toBe('channel_not_found');
  slack.kick('outreach-review', 'ana');
  expect(await outcome(client.chat.postEphemeral({ channel, user: ana.id, text: 'Hi' }))).toBe(
    'user_not_in_channel',
  );
});

test('tokens and scopes are checked, and come back when faults are cleared', async () => {
  const { client, slack, ana } = await openSandbox();
  const email = async () => (await client.users.info({ user: ana.id })).user?.profile?.email;
  expect((await client.auth.test()).response_metadata?.scopes).toContain('chat:write');
  expect(await outcome(client.auth.test({ token: 'xoxb-other' }))).toBe('invalid_auth');
  expect(await outcome(client.apps.connections.open())).toBe('not_allowed_token_type');

  slack.faults.removeScope('users:read.email');
  expect(await email()).toBeUndefined();
  await expect(client.users.lookupByEmail({ email: ana.email! })).rejects.toMatchObject({
    data: { error: 'missing_scope', needed: 'users:read.email' },
  });
  slack.faults.revokeToken();
  expect(await outcome(client.auth.test())).toBe('token_revoked');
  slack.faults.clear();

  expect(await email()).toBe('ana@acme.example');
});

test('guests, outsiders, bots and groups can be told apart', async () => {
  const { client, slack, channel } = await openSandbox();
  const info = async (name: string) => (await client.users.info({ user: slack.user(name).id })).user;
  const eve = slack.addPerson({ name: 'eve' });

  expect(await info('gus')).toMatchObject({ is_restricted: true, team_id: slack.teamId });
  expect((await info('olga'))?.team_id).not.toBe(slack.teamId);
  expect(await info('deploybot')).toMatchObject({ is_bot: true });
  expect((await client.users.lookupByEmail({ email: 'EVE@acme.example' })).user?.id).toBe(eve.id);
  expect(await outcome(client.users.lookupByEmail({ email: 'olga@partner.example' }))).toBe(
    'users_not_found',
  );
  expect((await client.conversations.info({ channel })).channel?.is_ext_shared).toBe(true);
  expect((await client.usergroups.users.list({ usergroup: slack.group('legal').id })).users).toEqual(
    ['chloe', 'dev'].map((name) => slack.user(name).id),
  );
  slack.user('eve').deleted = true;
  expect(await outcome(client.conversations.open({ users: eve.id }))).toBe('user_disabled');
  await expect(slack.person('olga').say('general', 'Hi')).rejects.toThrow('olga is not in #general');
});

test('history comes in pages that a new message does not shift, with metadata only on request', async () => {
  const { client, ana, channel, slack } = await openSandbox({ quirks: { maxPageSize: 2 } });
  const metadata = { event_type: 'review', event_payload: { id: 'r1' } };
  for (const text of ['1', '2', '3']) await client.chat.postMessage({ channel, text, metadata });
  const oldest = await slack.waitForMessage();
  const early = await ana.reply(oldest, 'early');
  await ana.reply(early, 'late');

  const first = await client.conversations.history({ channel });
  await ana.say('outreach-review', '4');
  const cursor = first.response_metadata!.next_cursor!;
  const second = await client.conversations.history({ channel, cursor, include_all_metadata: true });
  const thread = await client.conversations.replies({ channel, ts: oldest.ts, oldest: early.ts });

  expect(first.messages?.map(({ text }) => text)).toEqual(['3', '2']);
  expect(first.messages?.[0]?.metadata).toEqual({ event_type: 'review' });
  expect(second).toMatchObject({ has_more: false, messages: [{ text: '1', metadata, reply_count: 2 }] });
  expect(thread.messages?.map(({ text }) => text)).toEqual(['1', 'late']);
  expect(await outcome(client.conversations.list({ cursor: 'made-up' }))).toBe('invalid_cursor');
});

test('an update with only text removes the blocks and keeps the metadata', async () => {
  const { client, channel, slack } = await openSandbox({ quirks: { blockMismatch: true } });
  const metadata = { event_type: 'review', event_payload: {} };
  await client.chat.postMessage({ channel, text: 'a', metadata, blocks: [literal('Draft'), buttons('Go')] });
  const card = await slack.waitForMessage();
  const update = () => outcome(client.chat.update({ channel, ts: card.ts, text: 'Done' }));

  expect(await update()).toBe('block_mismatch');
  slack.quirks.blockMismatch = false;
  await update();

  expect(card).toMatchObject({ text: 'Done', buttons: [], raw: { metadata } });
  await client.chat.delete({ channel, ts: card.ts });
  expect(await update()).toBe('message_not_found');
});

test('an uploaded file lands in the thread with its bytes intact', async () => {
  const { client, channel, slack } = await openSandbox();
  const { ts } = await client.chat.postMessage({ channel, text: 'Card' });
  const file = Buffer.from([0, 13, 10, 255]);

  await client.files.uploadV2({ channel_id: channel, thread_ts: ts!, filename: 'a.bin', file });

  expect(slack.messages()[0]?.replies[0]?.files).toMatchObject([{ name: 'a.bin', content: file }]);
});

test('posts are limited by channel and other calls by tier, with a Retry-After', async () => {
  const { client, channel, slack } = await openSandbox({ timing: { rateLimitSpeed: 0.0001, postBurst: 2 } });
  const post = (to: string) => client.chat.postMessage({ channel: to, text: 'a' });
  await post(channel);
  await post('#outreach-review');
  for (let call = 0; call < 20; call++) await client.usergroups.list();

  expect((await post(channel).catch((error) => error)).retryAfter).toBeGreaterThan(1);
  expect(await outcome(post('#escalations'))).toBe('ok');
  expect(await outcome(client.usergroups.list())).toBe('slack_webapi_rate_limited_error');
  expect(slack.violations('rate-limit')).toHaveLength(2);
  slack.timing.rateLimitSpeed = 1e9;
  expect(await outcome(post(channel))).toBe('ok');
});

test.for([
  [{}, 30],
  [{ retryAfterMs: 600_000 }, 600],
  [{ retryAfterMs: 600_000, rateLimitSpeed: 0.5 }, 1200],
] as const)(
  'with %o, reading threads past their tier gives a Retry-After of %i s',
  async ([timing, seconds]) => {
    const { client, channel } = await openSandbox({ timing: { rateLimitSpeed: 1, ...timing } });
    const { ts } = await client.chat.postMessage({ channel, text: 'a' });
    const read = () => client.conversations.replies({ channel, ts: ts! }).catch((error) => error);

    const answers = await Promise.all(Array.from({ length: 80 }, read));

    expect(answers.filter(({ ok }) => ok).length).toBeGreaterThanOrEqual(50);
    expect(Math.max(...answers.map(({ retryAfter = 0 }) => retryAfter))).toBe(seconds);
  },
);

test('injected faults catch only the calls that they name, and say whether Slack acted', async () => {
  const { client, channel, slack } = await openSandbox();
  const post = (text: string) => outcome(client.chat.postMessage({ channel, text }));
  const CUT = 'slack_webapi_request_error';

  slack.faults.fail('chat.postMessage', 503, { times: 2, when: ({ text }) => text === 'down' });
  expect([await post('fine'), await post('down'), await post('down')]).toEqual(['ok', 503, 503]);
  slack.faults.fail('*', 'internal_error', { afterActing: true });
  expect(await post('acted')).toBe('internal_error');
  slack.faults.loseReply('chat.postMessage');
  expect(await post('unanswered')).toBe(CUT);
  const end = slack.faults.outage('reset');
  expect(await post('out')).toBe(CUT);
  end();
  const hold = slack.faults.hold('chat.postMessage');
  const held = post('held');
  await hold.reached;
  await post('overtakes');
  hold.release();
  await held;

  expect(slack.messages().map(({ text }) => text)).toEqual([
    'fine',
    'acted',
    'unanswered',
    'overtakes',
    'held',
  ]);
  expect(slack.violations()).toEqual([]);
});

test('a wait that fails says what was there and what was refused', async () => {
  const { client, channel, slack } = await openSandbox({ waitMs: 1 });
  await client.chat.postMessage({ channel, text: 'Other' });
  await outcome(client.chat.postMessage({ channel, text: 'a', blocks: [section('')] }));

  await expect(slack.waitForMessage({ button: /Approve/ })).rejects.toThrow(
    /Approve[^]+Seen: "Other"[^]+json-pointer:\/blocks\/0\/text\/text/,
  );
});

test('a misspelt switch is refused rather than ignored', async () => {
  await expect(openSandbox({ quirks: { inputCRLF: true } as any })).rejects.toThrow(
    'quirks.inputCRLF is not one of: inputCrlf',
  );
});
