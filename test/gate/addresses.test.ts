import { expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import { decide } from '../../src/gate/review/decide.ts';
import { viewOf } from '../../src/gate/review/view.ts';
import type { Channel, GateConfig, ReviewOptions } from '../../src/index.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

const approve = { verdict: 'approve' } as const;
const only = (...addresses: string[]) => ({ accepts: (address: string) => addresses.includes(address) });

function start(overrides: Partial<Channel>, config: GateConfig = {}) {
  const chat = deskChannel(overrides);
  const dataDir = config.dataDir ?? scratchFolder();
  return { chat, dataDir, gate: startGate({ dataDir, channels: [chat.channel], ...config }) };
}

/** The stored review, in a process that has only the built-in channels. */
async function stored(dataDir: string, id: string | null) {
  const { core, desk, close } = await openRuntime({ config: { dataDir }, listens: false });
  onTestFinished(close);
  return { core, desk, state: (await core.store.read(id!))! };
}

test.each(['#General', 's3uploads', 'Inbox', 'Ops@Example.com'])(
  'a channel that accepts %s gets it as written, in every option',
  async (address) => {
    const lookedUp: string[] = [];
    const lookUp = async (name: string) => (lookedUp.push(name), [chat.person(name)]);
    const { gate, chat, dataDir } = start({ ...only(address, 'u2fanatic', '@Legal'), lookUp });
    const { id } = await gate.open('Draft.', 'all', 'nowhere', {
      fallback: address,
      approvers: ['@Legal'],
      requestedBy: 'u2fanatic',
      stages: [{ channel: address }],
      escalate: { after: '1h', to: address },
    });
    expect((await chat.next()).address).toBe(address);
    expect(lookedUp).toEqual(['@Legal', 'u2fanatic']);
    const route = { address, channel: 'desk' };
    expect((await stored(dataDir, id)).state.request).toMatchObject({
      stages: [{ routes: [{}, route] }, { routes: [route] }],
      escalate: { to: route },
    });
  },
);

test('the default channel and fallback reach a channel as written', async () => {
  const { gate, chat } = start(only('#General', 's3uploads'), { channel: '#General', fallback: 's3uploads' });
  await gate.open('One.', 'all');
  expect((await chat.next()).address).toBe('#General');
  await gate.open('Two.', 'all', 'nowhere');
  expect((await chat.next()).address).toBe('s3uploads');
});

test.each([
  ['only the normalised spelling', only('#general'), '#general'],
  ['any spelling', { accepts: (address: string) => address.startsWith('#') }, '#general'],
  [
    'its own spelling',
    { accepts: () => true, normalizeAddress: (text: string) => text.toUpperCase() },
    '#GENERAL',
  ],
])('#General reaches a channel that accepts %s', async (_what, overrides, address) => {
  const { gate, chat } = start(overrides);
  await gate.open('Draft.', 'all', ' #General');
  expect((await chat.next()).address).toBe(address);
});

test.each([
  ['#General', 'Could not reach #general. Slack is not set up.'],
  ['Ana <Ana@example.com>', 'Could not reach ana@example.com. Email is not set up.'],
  ['nowhere', 'Use desk:ROOM, #name, a Slack id or URL, one email address, or inbox.'],
])('a caller who names %s is told why nobody was asked', async (address, advice) => {
  const { gate } = start({ addressHint: 'desk:ROOM' });
  await expect(gate.humanGate('Draft.', 'all', address)).rejects.toThrow(advice);
});

test("a channel's people and groups count when the quorum is checked", async () => {
  const { gate } = start({ addressKind: (address) => (address === 'desk:team' ? 'group' : 'person') });
  await expect(gate.open('Draft.', 'all', 'desk:ana', { quorum: 2 })).rejects.toThrow('by desk:ana alone');
  const opened = await gate.open('Draft.', 'all', 'desk:ana', { quorum: 2, approvers: ['desk:team'] });
  expect(opened.status).toBe('pending');
});

const RESPELT: ReviewOptions = {
  approvers: ['Ana <Ana@Example.com>', 'ana@example.com', '@Legal', 's3uploads'],
  requestedBy: '<@U024BE7LH|bo>',
  fallback: ['#General'],
  stages: [{ channel: 'c024be91l' }],
  escalate: { after: '1h', to: '#General' },
};

test('a key and a revision still match a review that holds the spellings of the first release', async () => {
  const before = start({});
  const { id } = await before.gate.open('Draft.', 'all', ' desk:a ', { ...RESPELT, key: 'k' });
  await before.gate.close();
  // What version 0.1.0 stores for this call.
  expect((await stored(before.dataDir, id)).state.request.key?.fingerprint).toBe(
    '429d439ccb2417e3f4fa924202834e22',
  );

  const { gate } = start(only('desk:a', '#General', 's3uploads'), { dataDir: before.dataDir });
  expect((await gate.open('Draft.', 'all', 'desk:a', { ...RESPELT, key: 'k' })).id).toBe(id);
  expect(await gate.open('Better.', 'all', 'desk:a', { ...RESPELT, revises: id! })).toMatchObject({
    round: 2,
  });
});

test('the requester of an older record, who is named by a mention, still cannot approve', async () => {
  const { gate, chat, dataDir } = start({});
  const { id } = await gate.open('Draft.', 'all', 'desk:a', { requestedBy: '<@U024BE7LH|bo>' });
  const { seen } = await chat.next();
  const { core, state } = await stored(dataDir, id);
  delete state.request.requester;
  const submission = { id: 'one', person: chat.person('U024BE7LH'), seen, ...approve };
  expect(
    decide(state, { type: 'submit', delivery: 0, submission }, core.policy, core.now()).refusal?.code,
  ).toBe('not-eligible');
  expect(viewOf(state, 0, core.policy, core.now()).requesterId).toBe('U024BE7LH');
});

const guestAt = async (address: string) =>
  address === 'desk:client'
    ? { id: 'kim', name: 'kim', channel: 'desk', standing: 'guest' as const }
    : undefined;

test.each([
  [
    'a room that its channel calls outside',
    { isOutside: async (address: string) => address === 'desk:client' },
  ],
  ["a guest's own address", { addressee: guestAt }],
])("%s shows its own comments, and no colleague's words, in any process", async (_where, overrides) => {
  const { gate, chat, dataDir } = start(overrides);
  const { id } = await gate.open('Draft.', 'all', 'desk:team', {
    context: 'SECRET floor',
    stages: [{ channel: 'desk:client' }],
  });
  const inside = await chat.next();
  expect(inside).toMatchObject({ outside: false, context: 'SECRET floor' });
  await chat.answer(inside, 'ana', {
    ...approve,
    comments: [{ severity: 'minor', text: 'SECRET: they haggle.' }],
  });

  const outside = await chat.next();
  const comments = [{ severity: 'major', text: 'Too dear.' } as const];
  const { view } = await chat.answer(outside, 'kim', { verdict: 'reject', reason: 'No budget.', comments });
  const elsewhere = await (await stored(dataDir, id)).desk.view(outside);
  expect(JSON.stringify([outside, view, elsewhere])).not.toContain('SECRET');
  for (const shown of [view, elsewhere])
    expect(shown).toMatchObject({ outside: true, reason: 'No budget.', comments });
  expect((await chat.desk().view(inside))?.comments).toHaveLength(2);
});

test('an address counts as outside for as long as its channel cannot say', async () => {
  const isOutside = () => Promise.reject(new Error('The directory is down.'));
  const { gate, chat } = start({ isOutside }, { deliveryWindow: 1 });
  const { id } = await gate.open('Draft.', 'all', 'desk:team', { context: 'Floor.' });
  await expect(gate.wait(id!)).rejects.toThrow('The directory is down.');
  expect(chat.presented).toEqual([]);
  expect(await chat.desk().view({ id: id!, delivery: 0 })).toMatchObject({
    outside: true,
    context: undefined,
  });
});

test("an outside room is not asked while a colleague's objection is open", async () => {
  const { gate, chat } = start({ isOutside: (address) => address === 'desk:client' });
  const { id } = await gate.open('Draft.', 'all', 'desk:team', { fallback: 'desk:client' });
  await chat.answer(await chat.next(), 'ana', { comments: [{ severity: 'major', text: 'Too much.' }] });
  const revision = await gate.open('Better.', 'all', undefined, { revises: id! });
  await chat.desk().bounce(await chat.next(), 'Gone.');
  await expect(gate.wait(revision.id!)).rejects.toThrow("A colleague's objection is open");
});

test('a delivery to a mailbox follows the internal domains as they are now', async () => {
  const { gate, chat, dataDir } = start(only('kim@client.example'), { internalDomains: 'client.example' });
  const { id } = await gate.open('Draft.', 'all', 'kim@client.example');
  const view = await chat.next();
  expect([view.outside, (await (await stored(dataDir, id)).desk.view(view))?.outside]).toEqual([false, true]);
});
