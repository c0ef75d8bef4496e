import { expect, test } from 'vitest';
import { DeliveryFault, type Content, type Json, type ReviewOptions } from '../../src/index.ts';
import { reviewAsText } from '../../src/present/index.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

const approve = { verdict: 'approve' } as const;
const blocker = { severity: 'blocker', text: 'No source.', anchor: { path: '', quote: 'doubles' } } as const;

/** Round one has ended with Ana's blocker, and round two is before the reviewers. */
async function secondRound(options: ReviewOptions = {}) {
  const people = deskChannel();
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  const asking = gate.humanGate('Revenue doubles.', 'all', 'desk:a', options);
  const first = await people.next();
  await people.answer(first, 'ana', { comments: [blocker, { severity: 'nit', text: 'Short.' }] });
  const result = await asking;
  const revise = async (text: string, revises: string) => {
    await gate.open(text, 'all', undefined, { revises });
    return people.next();
  };
  return { gate, people, first, result, revise, view: await revise('Revenue doubles, we hear.', first.id) };
}

test('a blocker requests changes, and the next round shows it with the minor comments', async () => {
  const { result, view } = await secondRound();
  expect(result).toMatchObject({
    outcome: 'changes-requested',
    comments: [{ ...blocker, by: 'ana' }, { severity: 'nit' }],
  });
  expect(view).toMatchObject({
    round: 2,
    comments: [
      { id: 'c1', open: true },
      { text: 'Short.', round: 1, open: false },
    ],
    lastRound: { content: 'Revenue doubles.' },
  });
});

test('nothing is approved over an open objection, which stays listed through later rounds', async () => {
  const { gate, people, view, revise } = await secondRound();
  expect((await people.answer(view, 'bo', approve)).refusal).toMatchObject({
    code: 'objection-open',
    message: expect.stringContaining('c1'),
  });
  await people.answer(view, 'bo', {
    verdict: 'request-changes',
    comments: [{ severity: 'minor', text: 'Vague.' }],
  });
  expect((await gate.wait(view.id)).comments.map(({ text }) => text)).toEqual(['No source.', 'Vague.']);

  const third = await revise('Revenue grew 12% (annual report).', view.id);
  expect((await people.answer(third, 'bo', approve)).accepted).toBe(false);
  expect((await people.answer(third, 'bo', { ...approve, resolve: ['c1'] })).view?.status).toBe('approved');
});

test("an objection is settled by its author's approval, unless they repeat it", async () => {
  const { people, view, revise } = await secondRound();
  await people.answer(view, 'ana', { verdict: 'request-changes', repeat: ['c1'] });
  const third = await revise('Revenue grew.', view.id);
  expect(third.comments).toMatchObject([{ id: 'c1', open: true }]);
  expect((await people.answer(third, 'ana', approve)).view).toMatchObject({
    status: 'approved',
    comments: [{ settled: { how: 'answered' } }],
  });
});

test('a waiver needs a reason, and neither the requester nor an outsider can settle an objection', async () => {
  const { people, view } = await secondRound({ approvers: ['ana', 'bo', 'agent'], requestedBy: 'agent' });
  expect((await people.answer(view, 'bo', { waive: { ids: ['c1'], reason: ' ' } })).refusal?.code).toBe(
    'reason-needed',
  );
  for (const who of ['agent', 'cy'])
    expect((await people.answer(view, who, { resolve: ['c1'] })).refusal?.code).toBe('not-eligible');
  const answer = await people.answer(view, 'bo', {
    ...approve,
    waive: { ids: ['c1'], reason: 'Legal agrees.' },
  });
  expect(answer.view).toMatchObject({
    status: 'approved',
    comments: [{ settled: { how: 'waived', by: 'bo', reason: 'Legal agrees.' } }, {}],
  });
});

test("a slower reviewer's objection joins a round that has ended, until the next is sent", async () => {
  const { people, first, view, revise } = await secondRound();
  const major = { comments: [{ severity: 'major' as const, text: 'Wrong year.' }] };
  expect((await people.answer(first, 'bo', major)).refusal).toMatchObject({ code: 'ended', kept: true });
  await people.answer(view, 'cy', { verdict: 'request-changes' });
  expect((await people.answer(view, 'bo', major)).accepted).toBe(true);
  expect((await revise('Third.', view.id)).comments).toMatchObject([
    { id: 'c1', open: true },
    { id: 'c3', remark: {} },
    { id: 'c4', open: true },
  ]);
});

test('withdrawing a round does not shake off its objections', async () => {
  const { gate, view, revise } = await secondRound();
  await gate.withdraw(view.id);
  expect((await revise('Third.', view.id)).comments).toMatchObject([{ id: 'c1', open: true }, { id: 'c2' }]);
});

test('past the cap the outcome is escalated, and the escalation channel is told once', async () => {
  const { gate, people, view } = await secondRound({
    maxRounds: 2,
    escalate: { after: '1d', to: 'desk:boss' },
  });
  await people.answer(view, 'bo', { verdict: 'request-changes' });
  await expect(gate.open('Third.', 'all', undefined, { revises: view.id, maxRounds: 9 })).rejects.toThrow(
    'options.maxRounds',
  );
  const result = await gate.humanGate('Third.', 'all', undefined, { revises: view.id });
  expect(result).toMatchObject({ approved: false, outcome: 'escalated', comments: [{ text: 'No source.' }] });

  const notice = await people.next();
  expect(notice).toMatchObject({ address: 'desk:boss', role: 'notice', open: false });
  expect((await people.answer(notice, 'boss', approve)).accepted).toBe(false);
  expect(await gate.humanGate('Fourth.', 'all', undefined, { revises: result.reviewId })).toMatchObject({
    reviewId: result.reviewId,
  });
});

test('a rejected draft that is sent again gets the earlier reason, and nothing is posted', async () => {
  const { gate, people, view } = await secondRound();
  await people.answer(view, 'bo', { verdict: 'reject', reason: 'Never.' });
  for (const options of [{ revises: view.id }, { rememberRejection: '1h' }]) {
    for (let n = 0; n < 10; n++) {
      expect(await gate.humanGate('Revenue doubles, we hear.', 'all', 'desk:a', options)).toMatchObject({
        outcome: 'rejected',
        reason: 'Never.',
      });
    }
  }
  expect((await gate.list()).items).toHaveLength(2);
});

test('of two revisions sent at once, one opens', async () => {
  const { gate, view } = await secondRound();
  const opened = await Promise.allSettled(
    ['A', 'B'].map((text) => gate.open(text, 'all', undefined, { revises: view.id })),
  );
  expect(opened.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
});

test('a revision cannot change who asks', async () => {
  const { gate, view } = await secondRound({ requestedBy: 'cy' });
  await expect(
    gate.open('Third.', 'all', undefined, { revises: view.id, requestedBy: 'bot' }),
  ).rejects.toThrow('options.requestedBy');
});

test('a revision that was never delivered can be sent again, and spends no round', async () => {
  let down = false;
  const people = deskChannel({
    present: async () => (down ? Promise.reject(new DeliveryFault('Down.', { permanent: true })) : undefined),
  });
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  const { id } = await gate.open('Revenue doubles.', 'all', 'desk:a');
  await people.answer(await people.next(), 'ana', { comments: [blocker] });
  const revise = () => gate.open('Revenue grew.', 'all', undefined, { revises: id, key: 'round 2' });

  down = true;
  await expect(gate.wait((await revise()).id)).rejects.toMatchObject({ code: 'channel-unreachable' });
  down = false;
  await revise();
  expect(await people.next()).toMatchObject({ round: 2, comments: [{ id: 'c1' }], lastRound: { id } });
});

test("requesting changes leaves one's own blocker standing, for the agent and for a colleague", async () => {
  const { gate, people, view, revise } = await secondRound();
  await people.answer(view, 'ana', { verdict: 'request-changes' });
  expect((await gate.wait(view.id)).comments).toMatchObject([{ text: 'No source.' }]);
  const third = await revise('Revenue doubles, they say.', view.id);
  expect((await people.answer(third, 'bo', approve)).refusal?.code).toBe('objection-open');
});

test('every earlier round says that a later one waits, and then how it ended', async () => {
  const { people, first, view, revise } = await secondRound();
  const outcomeOfFirst = () => reviewAsText(people.updated.findLast(({ id }) => id === first.id) ?? first);
  await expect.poll(outcomeOfFirst).toContain('Round 2 is waiting for review.');
  expect((await people.answer(first, 'ana', approve)).refusal?.message).toContain('Round 2 is waiting');

  await people.answer(view, 'ana', { verdict: 'request-changes' });
  await people.answer(await revise('Revenue grew.', view.id), 'ana', approve);
  await expect.poll(outcomeOfFirst).toContain('Round 3: Approved by ana.');
});

/** Ana leaves `edited` in round one, and the agent sends each of `revisions` without waiting for an answer. */
async function afterEdit(draft: Content, edited: Json, ...revisions: Content[]) {
  const people = deskChannel();
  const gate = startGate({ dataDir: scratchFolder(), channels: [people.channel] });
  await gate.open(draft, 'all', 'desk:a');
  let view = await people.next();
  await people.answer(view, 'ana', { verdict: 'request-changes', content: edited, reason: 'Name the plan.' });
  for (const revision of revisions) {
    await gate.open(revision, 'all', undefined, { revises: view.id });
    view = await people.next();
  }
  return { people, view, undone: view.findings.filter(({ code }) => code === 'content.edit_undone') };
}

test('a round is compared with the text as its reviewer left it, also across a round that nobody answered', async () => {
  const again = 'We offer 40% off Pro.';
  for (const revisions of [[again], [again, `${again} Enjoy!`]]) {
    const { view, undone } = await afterEdit('We offer 40% off.', 'We offer 15% off.', ...revisions);
    expect(reviewAsText(view)).toMatch(/Changes since round 1 ==[^=]*\[-15%?-\]\[\+40/);
    expect(undone).toMatchObject([
      { severity: 'warn', detail: expect.stringContaining('ana changed "40" to "15"') },
    ]);
  }
});

test.each<[string, Content, Json, Content, number]>([
  ['in a rewritten sentence', 'Get 40% off.', 'Get 15% off.', 'The Pro plan is yours at 40% less.', 1],
  ['a deletion', 'It is guaranteed safe.', 'It is safe.', 'Pro is guaranteed safe.', 1],
  ['an insertion', 'Save 15%.', 'Save up to 15%.', 'Save 15% on Pro.', 1],
  ['a number', { discount: 40 }, { discount: 15 }, { discount: 40, plan: 'Pro' }, 1],
  ['not when it was kept', 'Get 40% off.', 'Get 15% off.', 'Get 15% off for 40 seats of Pro.', 0],
  ['not when it went further', 'Get 40% off.', 'Get 15% off.', 'Get 10% off 400 seats.', 0],
])('an undone edit is flagged: %s', async (_name, draft, edited, revision, flags) => {
  expect((await afterEdit(draft, edited, revision)).undone).toHaveLength(flags);
});

test('the flag goes when the edit is made again', async () => {
  const { people, view } = await afterEdit('Get 40% off.', 'Get 15% off.', 'Get 40% off Pro.');
  expect((await people.answer(view, 'ana', { content: 'Get 15% off Pro.' })).view?.findings).toEqual([]);
});
