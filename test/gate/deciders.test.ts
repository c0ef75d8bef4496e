import { expect, test } from 'vitest';
import { DeliveryFault, type Person } from '../../src/index.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { approve, draft, edited, office } from './office.ts';

test('with one of two needed, only the person who approved is named', async () => {
  const { gate, chat, account } = office();
  const asking = gate.humanGate(draft, 'all', 'desk:a', { approvers: ['ana', 'bo'] });
  const { view } = await chat.answer(await chat.next(), account('bo'), approve);
  expect(view?.statusText).toBe('Approved by bo.');
  expect((await asking).reviewers.map(({ id }) => id)).toEqual(['bo']);
});

test('one person counts once, however often and on whichever channel they approve', async () => {
  const { gate, chat, post, account, addressee } = office();
  const options = { approvers: ['@legal'], quorum: 2, escalate: { after: 1, to: 'ana@example.com' } };
  const { id } = await gate.open(draft, 'all', 'desk:a', options);
  const [card, mail] = [await chat.next(), await post.next()];
  expect((await chat.answer(card, account('ana'), approve)).view).toMatchObject({
    approvals: [{ id: 'ana' }],
    awaited: [{ id: 'bo' }],
  });
  expect((await chat.answer(card, account('ana'), approve)).refusal?.code).toBe('already-approved');
  expect((await post.answer(mail, addressee('ana@example.com'), approve)).refusal?.code).toBe(
    'already-approved',
  );
  expect(await gate.get(id!)).toMatchObject({ status: 'pending' });
});

test('an edit voids earlier approvals, and a decision on the old text changes nothing', async () => {
  const { gate, chat } = office();
  const asking = gate.humanGate(draft, 'all', 'desk:a', { quorum: 2 });
  const first = await chat.next();
  await chat.answer(first, 'ana', approve);
  expect((await chat.answer(first, 'bo', { ...approve, content: edited })).view).toMatchObject({
    status: 'pending',
    approvals: [{ id: 'bo' }],
  });

  const late = await chat.answer(first, 'ana', approve);
  expect(late).toMatchObject({ refusal: { code: 'stale' }, view: { content: edited } });
  await chat.answer(late.view!, 'ana', approve);
  expect(await asking).toMatchObject({
    approved: true,
    content: edited,
    reviewers: [{ id: 'bo' }, { id: 'ana' }],
  });
});

test('one rejection ends a review that needs two approvals', async () => {
  const { gate, chat } = office();
  const asking = gate.humanGate(draft, 'all', 'desk:a', { quorum: 2 });
  const view = await chat.next();
  await chat.answer(view, 'ana', approve);
  await chat.answer(view, 'bo', { verdict: 'reject' });
  expect(await asking).toMatchObject({ approved: false, outcome: 'rejected' });
});

test('the requester cannot approve under another of their names; a guest only when named; a bot never', async () => {
  const { gate, chat, account } = office();
  await gate.open(draft, 'all', 'desk:a', { requestedBy: 'Ana <ANA@example.com>' });
  const open = await chat.next();
  const [guest, bot] = [chat.person('gus', { standing: 'guest' }), chat.person('robo', { standing: 'bot' })];
  for (const person of [account('ana'), chat.person('ana'), guest, bot]) {
    expect((await chat.answer(open, person, approve)).refusal?.code).toBe('not-eligible');
  }
  await gate.open(draft, 'all', 'desk:a', { approvers: ['gus', 'robo', 'bo'] });
  const named = await chat.next();
  expect((await chat.answer(named, bot, approve)).accepted).toBe(false);
  expect((await chat.answer(named, guest, approve)).view?.status).toBe('approved');
});

test('someone who has left the group no longer decides, and someone who has joined does', async () => {
  const { gate, chat, account, groups } = office();
  await gate.open(draft, 'all', 'desk:a', { approvers: ['@legal'] });
  const view = await chat.next();
  groups['@legal'] = ['cy'];
  expect((await chat.answer(view, account('ana'), approve)).refusal?.code).toBe('not-eligible');
  expect((await chat.answer(view, account('cy'), approve)).accepted).toBe(true);
});

test('a named address with no account is mailed, and counts toward the quorum', async () => {
  const { gate, chat, post, account, addressee } = office();
  const asking = gate.humanGate(draft, 'all', 'desk:a', {
    approvers: ['ana@example.com', 'kim@client.example'],
    quorum: 2,
  });
  await chat.answer(await chat.next(), account('ana'), approve);
  await post.answer(await post.next(), addressee('kim@client.example'), approve);
  expect((await asking).reviewers.map(({ channel }) => channel)).toEqual(['desk', 'post']);
  expect(post.presented.map(({ address }) => address)).toEqual(['kim@client.example']);
});

test('a channel that cannot meet the approvers or the quorum is unreachable, and is sent nothing', async () => {
  const { gate, chat, post } = office({
    present: () => Promise.reject(new DeliveryFault('Archived.', { permanent: true })),
  });
  await expect(
    gate.humanGate(draft, 'all', 'desk:a', { approvers: ['ana'], fallback: 'agent@example.com' }),
  ).rejects.toMatchObject({
    attempts: [
      { cause: 'Archived.' },
      { channel: 'agent@example.com', cause: expect.stringContaining('not one of the approvers') },
    ],
  });
  await expect(gate.humanGate(draft, 'all', 'desk:a', { quorum: 3 })).rejects.toThrow('The quorum is 3');
  await expect(gate.humanGate(draft, 'all', 'bo@example.com', { requestedBy: 'bo' })).rejects.toThrow(
    'asked for the review',
  );
  await expect(gate.open(draft, 'all', 'bo@example.com', { quorum: 2 })).rejects.toMatchObject({
    code: 'invalid-request',
  });
  expect([...chat.presented, ...post.presented]).toEqual([]);
});

test('a bounce after delivery runs the fallback, and the bounced copy decides nothing', async () => {
  const { gate, chat, post, addressee } = office();
  await gate.open(draft, 'all', 'gone@client.example', { fallback: 'desk:a' });
  const mail = await post.next();
  await post.desk().bounce(mail, 'No such user.');
  expect((await chat.next()).id).toBe(mail.id);
  expect((await post.answer(mail, addressee('gone@client.example'), approve)).refusal?.code).toBe('moved-on');
});

test('a client signs off the edited text last, and sees nothing internal', async () => {
  const { gate, chat, post, addressee } = office();
  const asking = gate.humanGate(draft, 'all', 'desk:a', {
    context: 'SECRET margin',
    stages: [{ channel: 'kim@client.example' }],
  });
  const card = await chat.next();
  await chat.answer(card, 'ana', {
    ...approve,
    content: edited,
    comments: [{ severity: 'nit', text: 'SECRET: they are slow payers' }],
  });
  expect((await chat.answer(card, 'bo', approve)).refusal?.code).toBe('moved-on');

  const mail = await post.next();
  expect(mail).toMatchObject({ outside: true, content: edited, original: edited });
  expect(JSON.stringify(mail)).not.toMatch(/SECRET|40%/);
  const final = { ...draft, body: 'We can offer 20% off!' };
  await post.answer(mail, addressee('kim@client.example'), { ...approve, content: final });

  expect((await asking).feedback?.edits).toMatchObject([
    { was: '40', now: '20' },
    { was: '.', now: '!' },
  ]);
  await expect
    .poll(() => chat.updated.at(-1))
    .toMatchObject({ status: 'approved', passedOn: edited, content: final });
});

test('approving over a block finding takes a reason, which is recorded', async () => {
  const { gate, chat } = office();
  const asking = gate.humanGate(draft, 'all', 'desk:a', {
    findings: [{ code: 'price', severity: 'block', detail: 'Over 20%.' }],
  });
  const view = await chat.next();
  expect((await chat.answer(view, 'ana', { ...approve, reason: ' ' })).refusal?.code).toBe('reason-needed');
  await chat.answer(view, 'ana', { ...approve, reason: 'Agreed with finance.' });
  expect(await asking).toMatchObject({ approved: true, reason: 'Agreed with finance.' });
  expect(await chat.desk().history(view.id)).toContainEqual(
    expect.objectContaining({
      type: 'decided',
      actor: { id: 'ana', name: 'ana' },
      data: expect.objectContaining({ reason: 'Agreed with finance.' }),
    }),
  );
});

test('an edit cannot touch a locked field, add a key or change a type', async () => {
  const { gate, chat } = office();
  await gate.open(draft, 'all', 'desk:a', { locked: ['/to'] });
  const view = await chat.next();
  const refusals = [];
  for (const content of [
    { ...draft, to: 'x@example.com' },
    { ...draft, bcc: 'x@example.com' },
    { ...draft, body: 7 },
  ]) {
    refusals.push((await chat.answer(view, 'ana', { ...approve, content })).refusal?.code);
  }
  expect(refusals).toEqual(['locked', 'invalid', 'invalid']);
});

test('a requester who cannot be looked up does not get to approve on the fallback', async () => {
  const revoked = () => Promise.reject(new DeliveryFault('Revoked.', { permanent: true }));
  const { gate, post } = office({
    lookUp: revoked,
    present: revoked,
    accepts: (address) => /^(desk:|U0)/.test(address),
  });
  const options = { requestedBy: 'U024BE7LH', fallback: 'ana@example.com' };
  await expect(gate.humanGate(draft, 'all', 'desk:a', options)).rejects.toThrow(
    'Give requestedBy as an email address',
  );
  expect(post.presented).toEqual([]);
});

test("a backup channel cannot give a client's sign-off", async () => {
  const { gate, chat, post } = office();
  const options = { stages: [{ channel: 'kim@client.example' }], escalate: { after: 1, to: 'desk:all' } };
  const { id } = await gate.open(draft, 'all', 'desk:a', options);
  const [card, backup] = [await chat.next(), await chat.next()];
  await chat.answer(card, 'ana', approve);
  const mail = await post.next();
  expect((await chat.answer(backup, 'intern', { ...approve, seen: mail.seen })).accepted).toBe(false);
  expect((await chat.desk().history(id)).filter(({ type }) => type === 'escalation')).toHaveLength(1);
});

test('an outsider reads neither why their objection was waived nor what colleagues took out of the last round', async () => {
  const { gate, chat, post, addressee } = office();
  const first = await gate.open('SECRET floor. Offer one.', 'all', 'desk:a', {
    stages: [{ channel: 'kim@client.example' }],
  });
  await chat.answer(await chat.next(), 'ana', { ...approve, content: 'Offer one.' });
  await post.answer(await post.next(), addressee('kim@client.example'), {
    comments: [{ severity: 'blocker', text: 'Too dear.' }],
  });

  await gate.open('Offer two.', 'all', undefined, { revises: first.id });
  await chat.answer(await chat.next(), 'ana', {
    ...approve,
    waive: { ids: ['c1'], reason: 'SECRET: she haggles.' },
  });
  const mail = await post.next();
  expect(mail).toMatchObject({
    lastRound: { content: 'Offer one.' },
    comments: [{ settled: { how: 'waived' } }],
  });
  expect(JSON.stringify(mail)).not.toContain('SECRET');
});

test('an outsider is not asked while an objection that only colleagues can read stands', async () => {
  const { gate, chat } = office({
    present: async ({ round }) =>
      round > 1 ? Promise.reject(new DeliveryFault('Gone.', { permanent: true })) : undefined,
  });
  const { id } = await gate.open(draft, 'all', 'desk:a', { fallback: 'kim@client.example' });
  await chat.answer(await chat.next(), 'ana', { comments: [{ severity: 'major', text: 'Too much.' }] });
  await expect(gate.humanGate(edited, 'all', undefined, { revises: id })).rejects.toThrow(
    "A colleague's objection is open",
  );
});

test("a group's members are recognised on another channel by their addresses", async () => {
  const there = (email: string): Person => ({ id: email.slice(0, 2), name: 'There', channel: 'web', email });
  const web = deskChannel({
    name: 'web',
    lookUp: async (name) => (name === 'bo@example.com' ? [there(name)] : []),
  });
  const chat = deskChannel({
    lookUp: async () => [{ id: 'U1', name: 'Bo', channel: 'desk', email: 'bo@example.com' }],
  });
  const gate = startGate({ dataDir: scratchFolder(), channels: [web.channel, chat.channel] });
  await gate.open(draft, 'all', 'web:a', { approvers: ['@eu.legal'] });
  expect((await web.answer(await web.next(), there('bo@example.com'), approve)).view?.status).toBe(
    'approved',
  );
});

test('a receipt that is not JSON does not send the review again', async () => {
  const circular: any = {};
  circular.self = circular;
  const { gate, chat } = office({ present: async () => circular });
  await gate.open(draft, 'all', 'desk:a');
  await chat.next();
  expect(chat.presented).toHaveLength(1);
});

test('someone who belongs to another stage is told where they stand', async () => {
  const { gate, chat, account } = office();
  const stages = [{ channel: 'desk:b', approvers: ['cy'] }];
  await gate.open(draft, 'all', 'desk:a', { approvers: ['ana', 'bo'], stages });
  const first = await chat.next();
  const told = async (view: typeof first, name: string) =>
    (await chat.answer(view, account(name), approve)).refusal?.message;
  expect(await told(first, 'cy')).toBe(
    'You are an approver for sign-off 2 of 2, and will be asked when it begins.',
  );

  await chat.answer(first, account('ana'), approve);
  const second = await chat.next();
  expect(await told(second, 'ana')).toBe('You have signed off. Others now decide sign-off 2 of 2.');
  expect(await told(second, 'bo')).toBe('Your stage is done. Others now decide sign-off 2 of 2.');
  expect(await told(first, 'cy')).toContain('Answer the request for sign-off 2 of 2.');
  expect(await told(second, 'di')).toContain('not one of the approvers');
});
