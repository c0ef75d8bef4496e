import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import canonicalize from 'canonicalize';
import { expect, test } from 'vitest';
import { check, type Violation } from '../../chaos/check/check.ts';
import type { Act, AuditEvent, Review, ReviewRecord, Written } from '../../chaos/check/record.ts';

const DEADLINE = Date.parse('2030-01-01T12:00:00Z');
const DRAFT = { to: 'sam@example.com', body: 'We offer 40% off.' };
const EDITED = { ...DRAFT, body: 'We offer 15% off.' };
const EDIT = { op: 'splice', path: '/body', at: 9, was: '40', now: '15' };

const hashOf = (value: unknown) => createHash('sha256').update(canonicalize(value)!).digest('hex');

type Step = [type: string, actor: string, text: object, data?: AuditEvent['data']];

function chain(steps: Step[], at = DEADLINE - 1000) {
  const events: AuditEvent[] = [];
  for (const [type, id, text, data = {}] of steps) {
    const place = { review: 'r1', seq: events.length + 1, prev: events.at(-1)?.hash ?? '' };
    const event = {
      ...place,
      at: new Date(at).toISOString(),
      type,
      actor: { id },
      contentHash: hashOf(text),
      data,
    };
    events.push({ ...event, hash: hashOf(event) });
  }
  return events;
}

const STEPS: Step[] = [
  ['opened', 'agent', DRAFT],
  ['edited', 'U-ana', EDITED, { edits: [EDIT] }],
  ['decided', 'U-ana', EDITED, { verdict: 'approved', stage: 1 }],
  ['decided', 'U-ben', EDITED, { verdict: 'approved', stage: 1 }],
  ['ended', 'U-ben', EDITED, { status: 'approved' }],
  ['claimed', 'agent', EDITED],
];

function actBy(person: string, changes: Partial<Act> = {}): Act {
  const read = { saw: EDITED.body, meant: EDITED.body, at: DEADLINE - 2000 };
  return {
    person,
    personId: `U-${person}`,
    stage: 0,
    via: 'button',
    verdict: 'approved',
    answer: 'unknown',
    ...read,
    ...changes,
  };
}

const reviewWith = (status: string): Review => ({
  id: 'r1',
  title: 'Offer',
  status,
  deadline: new Date(DEADLINE).toISOString(),
});

/** Ana edits and approves, Ben approves her text, and one of two claims wins. */
function approved() {
  const result: NonNullable<Review['result']> = {
    approved: true,
    outcome: 'approved',
    content: EDITED,
    feedback: { base: hashOf(DRAFT), edits: [EDIT] },
    reviewers: [
      { id: 'U-ana', verdict: 'approved' },
      { id: 'U-ben', verdict: 'approved' },
    ],
  };
  const final = { ...reviewWith('approved'), result };
  const record: ReviewRecord = {
    id: 'r1',
    request: { title: 'Offer', draft: DRAFT, stages: [{ quorum: 2, eligible: ['ana', 'ben'] }] },
    acts: [actBy('ana', { via: 'form', saw: DRAFT.body, answer: 'acknowledged' }), actBy('ben')],
    written: [],
    confirmations: [],
    threadReads: [],
    sightings: [
      { askedAt: 1, answeredAt: 2, review: reviewWith('pending') },
      { askedAt: 3, answeredAt: 4, review: final },
    ],
    claims: [true, false].map((granted) => ({ content: EDITED, granted })),
    withdrawalAsked: false,
    earlyEvents: chain(STEPS.slice(0, 5)),
    credited: [{ personId: 'U-ben', verdict: 'approved' }],
    messages: 1,
    liveControls: [],
    final,
    events: chain(STEPS),
  };
  return { record, result, ana: record.acts[0]!, ben: record.acts[1]! };
}

/** Nobody answers, and it ends with this status. */
function unanswered(status: string, at = DEADLINE): ReviewRecord {
  return {
    ...approved().record,
    request: { title: 'Offer', draft: DRAFT, stages: [{ quorum: 1, eligible: ['ana'] }] },
    acts: [],
    sightings: [],
    claims: [{ content: DRAFT, granted: false }],
    earlyEvents: [],
    credited: [],
    final: reviewWith(status),
    events: chain([STEPS[0]!, ['ended', 'gate', DRAFT, { status }]], at),
  };
}

const found = (...records: ReviewRecord[]) =>
  check(records)
    .map(({ rule, detail }) => `${rule}: ${detail}`)
    .join('\n');

test('sound records pass', () => {
  expect(found(approved().record)).toBe('');
  expect(found(unanswered('reviewer-timeout'))).toBe('');
  expect(found({ ...unanswered('withdrawn'), withdrawalAsked: true })).toBe('');
});

type Doctoring = [what: string, words: string, doctor: (sound: ReturnType<typeof approved>) => unknown];

const DOCTORED: Partial<Record<Violation['rule'], Doctoring[]>> = {
  'decided-by-people': [
    ['an approval that nobody gave', 'lacks 2 approval', ({ record }) => record.acts.pop()],
    ['a decision in the audit that nobody made', 'event 4 says', ({ record }) => record.acts.pop()],
    ['an approval by someone not eligible', 'lacks 2', ({ ben }) => (ben.person = 'gus')],
    ['an approval by the requester', 'lacks 2', ({ record }) => (record.request.requester = 'ben')],
    ['an approval at the deadline', 'lacks 2', ({ ben }) => (ben.at = DEADLINE)],
    ['an approval that was refused', 'lacks 2', ({ ben }) => (ben.answer = 'refused')],
    ['an approval of an older text', 'lacks 2', ({ ben }) => (ben.meant = DRAFT.body)],
    ['one person counted twice', 'lacks 2', ({ record }) => (record.acts[1] = actBy('ana'))],
    [
      'a stage that was skipped',
      'stage 2 lacks',
      ({ record }) => record.request.stages.push({ quorum: 1, eligible: ['kim'] }),
    ],
    [
      'a reviewer who never answered',
      'names U-dev',
      ({ result }) => result.reviewers.push({ id: 'U-dev', verdict: 'approved' }),
    ],
    ['a result that contradicts the status', 'approved: false', ({ result }) => (result.approved = false)],
    ['a rejection by nobody', 'nobody said so', ({ result }) => (result.outcome = 'rejected')],
  ],
  'right-text': [
    ['a result without the edit', 'the result is not', ({ result }) => (result.content = DRAFT)],
    [
      'a change in an untouched field',
      'the result is not',
      ({ result }) => (result.content = { ...EDITED, to: 'Sam@example.com' }),
    ],
    ['feedback for another draft', 'another draft', ({ result }) => (result.feedback!.base = hashOf(EDITED))],
    [
      'feedback at the wrong place',
      'does not lead',
      ({ result }) => (result.feedback!.edits = [{ ...EDIT, at: 8 }]),
    ],
    ['feedback that is missing', 'does not lead', ({ result }) => delete result.feedback],
    ['an edit that nobody typed', 'did not make', ({ ana }) => (ana.meant = 'We offer 20% off.')],
    [
      'an edit over a text that its author never saw',
      'did not make',
      ({ ana }) => (ana.saw = 'We offer 30% off.'),
    ],
    [
      'an edit that does not fit',
      'do not fit',
      ({ record }) => (record.events[1]!.data = { edits: [{ ...EDIT, was: '50' }] }),
    ],
    [
      'an event with the hash of another text',
      'event 6 carries',
      ({ record }) => (record.events = chain(STEPS.with(5, ['claimed', 'agent', DRAFT]))),
    ],
  ],
  'nothing-acknowledged-lost': [
    [
      'a saved approval that the audit lacks',
      'ana was told',
      ({ record }) => (record.events = chain(STEPS.toSpliced(2, 1))),
    ],
    [
      'a saved rejection that the agent never got',
      'the agent got approved',
      ({ record }) => record.acts.push(actBy('ben', { verdict: 'rejected', answer: 'acknowledged' })),
    ],
    [
      'a verdict on a card that the audit lacks',
      'a card showed',
      ({ record }) => record.credited.push({ personId: 'U-ben', verdict: 'rejected' }),
    ],
    [
      'a rejection on a card that the agent never got',
      'but the agent got approved',
      ({ record }) => record.credited.push({ personId: 'U-ben', verdict: 'rejected' }),
    ],
  ],
  'ends-once': [
    ['a review that is gone', 'no longer knows', ({ record }) => (record.final = undefined)],
    ['a review that never ends', 'never ended', ({ record }) => (record.final = reviewWith('pending'))],
    [
      'two outcomes',
      'saw it withdrawn',
      ({ record }) => (record.sightings[0]!.review = reviewWith('withdrawn')),
    ],
    ['a review that reopens', 'pending again', ({ record }) => (record.sightings[0]!.askedAt = 5)],
    [
      'two endings in the audit',
      '[approved,approved]',
      ({ record }) => (record.events = chain([...STEPS, STEPS[4]!])),
    ],
  ],
  'claimed-once': [
    ['a second claim', '2 claims were', ({ record }) => (record.claims[1]!.granted = true)],
    ['a claim of the unedited text', 'not approved', ({ record }) => (record.claims[0]!.content = DRAFT)],
    ['an approval that nobody can claim', 'every claim', ({ record }) => record.claims.shift()],
    ['a claim that the audit lacks', 'but 0 in', ({ record }) => record.events.pop()],
  ],
  'no-live-buttons': [['a card with buttons', 'card 1', ({ record }) => record.liveControls.push('card 1')]],
  'whole-audit': [
    ['an altered event', 'event 3 does not match', ({ record }) => (record.events[2]!.at = '2029')],
    ['a missing event', 'event 4 is out of place', ({ record }) => record.events.splice(2, 1)],
    ['an event of another review', 'out of place', ({ record }) => (record.id = 'r2')],
    ['an empty audit', 'does not begin', ({ record }) => (record.events = [])],
    [
      'a chain that was written anew',
      'gone or changed',
      ({ record }) => (record.events = chain(STEPS, DEADLINE - 5)),
    ],
  ],
};

for (const [rule, cases] of Object.entries(DOCTORED)) {
  test.each(cases)(`${rule} catches %s`, (_what, words, doctor) => {
    const sound = approved();
    doctor(sound);
    const details = check([sound.record]).filter((violation) => violation.rule === rule);
    expect(details.map(({ detail }) => detail).join('\n')).toContain(words);
  });
}

test('a timeout needs a message, a deadline that has passed, and no reply in time', () => {
  const timedOut = unanswered('reviewer-timeout');
  const reply = actBy('ana', { via: 'reply', saw: DRAFT.body, meant: DRAFT.body });
  expect(found({ ...timedOut, messages: 0 })).toMatch(/^ends-once: .*nobody had been asked$/);
  expect(found(unanswered('reviewer-timeout', DEADLINE - 1))).toMatch(/^ends-once: .*before its deadline$/);
  expect(found({ ...timedOut, acts: [reply] })).toMatch(/^nothing-acknowledged-lost: .*replied in time$/);
  expect(found({ ...timedOut, acts: [{ ...reply, at: DEADLINE }] })).toBe('');
});

test('an approval in time is held up by a late refusal only if the audit kept its words', () => {
  const timedOut = unanswered('reviewer-timeout');
  const acts = [
    actBy('ana', { via: 'reply', saw: DRAFT.body, meant: DRAFT.body }),
    actBy('ben', { via: 'form', verdict: 'rejected', answer: 'refused', at: DEADLINE + 1 }),
  ];
  const ended: Step = ['ended', 'gate', DRAFT, { status: 'reviewer-timeout' }];
  const events = chain([STEPS[0]!, ['commented', 'U-ben', DRAFT], ended], DEADLINE + 2);
  expect(found({ ...timedOut, acts })).toMatch(/replied in time$/);
  expect(found({ ...timedOut, acts, events })).toBe('');
});

const CLICKED = DEADLINE - 20_000;
const UNEDITED = { saw: DRAFT.body, meant: DRAFT.body };
const WAIT: Written = { person: 'ana', stage: 0, via: 'reply', words: 'wait', at: CLICKED - 500 };
const UNREAD: Step = ['replies-unread', 'gate', DRAFT];

/** One person approves at `CLICKED`, and the gate takes it a second later. */
function approvedBy(person: string, changes: Partial<ReviewRecord>, before: Step[] = []) {
  const id = `U-${person}`;
  return found({
    ...unanswered('approved'),
    request: {
      title: 'Offer',
      draft: DRAFT,
      stages: [{ quorum: 1, eligible: ['ana', 'ben', 'kim@client'] }],
    },
    ...changes,
    acts: [...(changes.acts ?? []), actBy(person, { ...UNEDITED, at: CLICKED })],
    events: chain(
      [
        STEPS[0]!,
        ...before,
        ['decided', id, DRAFT, { verdict: 'approved', stage: 1 }],
        ['ended', id, DRAFT, { status: 'approved' }],
      ],
      CLICKED + 1000,
    ),
  });
}

const shownTo = (person: string, screen = 'Ana Silva: wait', at = CLICKED) => ({
  written: [WAIT],
  confirmations: [{ person, screen, at }],
});
const reads = (...errors: (string | undefined)[]) => ({
  written: [WAIT],
  threadReads: errors.map((error) => ({ at: CLICKED + 100, error })),
});

test.each<[string, ...Parameters<typeof approvedBy>]>([
  ['nobody was shown it', 'ben', { written: [WAIT] }],
  ['it came by mail', 'ben', { written: [{ ...WAIT, via: 'mail' }] }],
  ['the question quoted something else', 'ben', shownTo('ben', 'Ana is waiting. Ana Silva: hmm')],
  ['only someone else was shown it', 'ben', shownTo('dev')],
  ['it was shown after the approval', 'ben', shownTo('ben', 'wait', CLICKED + 2000)],
  ['only another client was shown it', 'kim@client', shownTo('lee@client')],
  ['the audit blames an outage that Slack did not have', 'ben', reads(), [UNREAD]],
  ['the audit blames a rate limit', 'ben', reads('http_503', 'ratelimited'), [UNREAD]],
  ['one read got through', 'ben', reads(undefined, 'http_503'), [UNREAD]],
  ['the audit is silent about the outage', 'ben', reads('http_503')],
])('no-remark-unseen catches an approval over a remark when %s', (_when, ...story) => {
  expect(approvedBy(...story)).toMatch(/^no-remark-unseen: .*not shown “wait” by ana$/);
});

test.each<[string, ...Parameters<typeof approvedBy>]>([
  ['the approver confirmed it', 'ben', shownTo('ben')],
  ["a colleague let a client's approval through", 'kim@client', shownTo('ben')],
  ['it is their own', 'ana', { written: [WAIT] }],
  ['it came after the click', 'ben', { written: [{ ...WAIT, at: CLICKED + 1 }] }],
  ['its writer has no say', 'ben', { written: [{ ...WAIT, person: 'gus' }] }],
  ['Slack was down, and the audit says so', 'ben', reads('ratelimited', 'http_503'), [UNREAD]],
])('an approval may pass a remark when %s', (_when, ...story) => {
  expect(approvedBy(...story)).toBe('');
});

test.each(['reply', 'mail'] as const)('no approval may follow a refusal by %s', (via) => {
  const refusedAt = (at: number) => ({ acts: [actBy('ana', { ...UNEDITED, via, verdict: 'rejected', at })] });

  expect(approvedBy('ben', refusedAt(CLICKED - 1))).toMatch(/^no-refusal-overtaken: .*ana had refused/);
  expect(approvedBy('ben', refusedAt(CLICKED + 1))).toBe('');
});

test('an acknowledged approval may stay pending, but not vanish', () => {
  const withdrawn = (...steps: Step[]) =>
    found({
      ...unanswered('withdrawn'),
      withdrawalAsked: true,
      acts: [actBy('ana', { ...UNEDITED, via: 'form', answer: 'acknowledged' })],
      events: chain([STEPS[0]!, ...steps, ['ended', 'agent', DRAFT, { status: 'withdrawn' }]]),
    });

  expect(withdrawn(['approval-held', 'U-ana', DRAFT])).toBe('');
  expect(withdrawn()).toContain('the audit lacks it');
});

test('a late refusal stops a claim, if somebody did refuse', () => {
  const late: Step = ['commented', 'U-ben', EDITED, { late: 'refusal' }];
  const { record } = approved();
  const stopped = { ...record, claims: record.claims.slice(1), events: chain(STEPS.with(5, late)) };
  const acts = [...record.acts, actBy('ben', { verdict: 'rejected', answer: 'refused' })];

  expect(found({ ...stopped, acts })).toBe('');
  expect(found(stopped)).toMatch(/^claimed-once: every claim/);
  expect(found({ ...record, acts, events: chain(STEPS.toSpliced(5, 0, late)) })).toMatch(
    /after a late refusal$/,
  );
});

test('a withdrawal needs an agent that asked for it', () => {
  expect(found(unanswered('withdrawn'))).toBe('ends-once: nobody withdrew it');
});

test('a key opens a second review only after one that was never delivered', () => {
  expect(found(unanswered('channel-unreachable'), approved().record)).toBe('');
  expect(found(unanswered('reviewer-timeout'), approved().record)).toMatch(/^one-review-a-key/);
});

test('the checker imports nothing of the gate', () => {
  const imports = readdirSync('chaos/check').flatMap(
    (file) => readFileSync(`chaos/check/${file}`, 'utf8').match(/(?<=from ')[^']+/g) ?? [],
  );
  expect(imports).toContain('node:crypto');
  expect(imports.filter((target) => !/^(node:|\.\/[\w-]+\.ts$)/.test(target))).toEqual([]);
});
