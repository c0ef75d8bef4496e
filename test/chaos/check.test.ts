import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import canonicalize from 'canonicalize';
import { expect, test } from 'vitest';
import { check, type Violation } from '../../chaos/check/check.ts';
import type { Act, AuditEvent, Review, ReviewRecord } from '../../chaos/check/record.ts';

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

test('an approval may follow a refusal in the thread only if the gate gave up reading', () => {
  const clickAt = DEADLINE - 20_000;
  const unedited = { saw: DRAFT.body, meant: DRAFT.body };
  const overtaken = (refusedAt: number, takenAt: number) =>
    found({
      ...unanswered('approved'),
      request: { title: 'Offer', draft: DRAFT, stages: [{ quorum: 1, eligible: ['ana', 'ben'] }] },
      acts: [
        actBy('ana', { ...unedited, via: 'reply', verdict: 'rejected', at: refusedAt }),
        actBy('ben', { ...unedited, at: clickAt }),
      ],
      events: chain(
        [
          STEPS[0]!,
          ['decided', 'U-ben', DRAFT, { verdict: 'approved', stage: 1 }],
          ['ended', 'U-ben', DRAFT, { status: 'approved' }],
        ],
        takenAt,
      ),
    });

  expect(overtaken(clickAt - 1, clickAt + 100)).toMatch(/^no-refusal-overtaken: .*ana had refused/);
  expect(overtaken(clickAt + 1, clickAt + 100)).toBe('');
  expect(overtaken(clickAt - 1, clickAt + 5000)).toBe('');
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
