import fc from 'fast-check';
import { expect, test } from 'vitest';
import { apply } from '../../src/gate/content/feedback/apply.ts';
import { hashJson } from '../../src/gate/content/json.ts';
import { hashEntry, applyAndAudit, type AuditEntry } from '../../src/gate/review/audit.ts';
import { decide, type Command } from '../../src/gate/review/decide.ts';
import { dueWork } from '../../src/gate/review/due-work.ts';
import { initialState } from '../../src/gate/review/initial-state.ts';
import { currentContent, type ReviewState } from '../../src/gate/review/state.ts';
import { summarise } from '../../src/gate/review/summary.ts';

const DEADLINE = 1000;
const policy = { deliveryWindow: 100, internalDomains: [], addressRules: [] };
const actor = { id: 'agent', name: 'agent', channel: 'agent' as const };
const draft = { to: 'sam@example.com', subject: ' untouched\r\n', body: 'one' };
const people = [
  ...['ana', 'bo', 'cy', 'requester'].map((id) => ({ id, name: id, channel: 'desk' })),
  { id: 'guest', name: 'ana', channel: 'desk', standing: 'guest' as const },
  { id: 'bot', name: 'bot', channel: 'desk', standing: 'bot' as const },
  { id: 'ana', name: 'ana', channel: 'elsewhere' },
];

const rules = fc.array(
  fc.record({
    quorum: fc.integer({ min: 1, max: 2 }),
    approvers: fc.constantFrom(undefined, ['ana', 'bo', 'bot', 'requester']),
  }),
  { minLength: 1, maxLength: 2 },
);
const mostly = <T>(usual: T, ...rare: T[]) =>
  fc.oneof({ weight: 8, arbitrary: fc.constant(usual) }, ...rare.map((value) => fc.constant(value)));
const step = fc.record({
  kind: mostly<string>('submit', 'deliver', 'timer', 'retry'),
  accident: fc.nat(60),
  wait: mostly(10, 300),
  person: fc.constantFrom(...people),
  verdict: mostly<any>('approve', undefined, 'reject', 'request-changes'),
  edit: mostly<object | undefined>(undefined, { body: 'two' }, { body: 'three' }, { to: 'evil@example.com' }),
  stale: mostly(false, true),
});

test('whatever people and timers do, an approval is that of eligible people on the final text, and a review ends once', () => {
  const endings = new Set<string>();
  fc.assert(
    fc.property(rules, fc.array(step, { maxLength: 30, size: 'max' }), (stages, steps) => {
      const request = {
        content: draft,
        hash: hashJson(draft),
        level: 'all' as const,
        maxRounds: 5,
        requestedBy: 'requester',
        locked: ['/to'],
        stages: stages.map((stage) => ({ ...stage, routes: [{ address: 'desk:a', channel: 'desk' }] })),
      };
      const opening = initialState(
        { id: 'r', request, actor, timeout: DEADLINE, internal: false, announce: [] },
        0,
      );
      let { state, entries }: { state: ReviewState; entries: AuditEntry[] } = applyAndAudit(
        opening.state,
        opening.events,
        0,
      );
      let now = 0;
      let last: Command | undefined;
      let ended: string | undefined;
      /** Kept apart from the code under test: who said yes to which text, at which stage, in time. */
      const yeses: { id: string; stage: number; text: string }[] = [];
      const textAtEndOf: string[] = [];

      for (const [n, { kind, accident, wait, person, verdict, edit, stale }] of steps.entries()) {
        now += wait;
        const { stage } = state;
        const delivery = state.deliveries.length - 1;
        const content = { ...(stale ? draft : (currentContent(state) as object)), ...edit };
        const seen = stale ? { stage: 0, hash: request.hash } : { stage, hash: state.hash };
        let command: Command = {
          type: 'submit',
          delivery,
          submission: { id: `${n}`, person, verdict, seen, ...(edit && { content }) },
        };
        if (kind === 'deliver')
          command = {
            type: 'confirm-delivery',
            delivery,
            receipt: 1,
            shown: undefined,
            listens: false,
          };
        if (kind === 'timer') command = { type: 'check-deadline' };
        if (kind === 'retry' && last) command = last;
        if (accident === 31) command = { type: 'withdraw', actor };
        if (accident === 32) command = { type: 'fail-delivery', delivery, cause: 'bounced' };

        const allowed = stages[stage]!.approvers ? ['ana', 'bo'] : ['ana', 'bo', 'cy'];
        if (command.type === 'submit' && command !== last && verdict === 'approve' && now < DEADLINE) {
          if (person.channel === 'desk' && allowed.includes(person.id))
            yeses.push({ id: person.id, stage: seen.stage, text: JSON.stringify(content) });
        }
        const next = applyAndAudit(state, decide(state, command, policy, now).events, now);
        [state, entries, last] = [
          JSON.parse(JSON.stringify(next.state)),
          [...entries, ...next.entries],
          command,
        ];
        textAtEndOf[stage] = JSON.stringify(currentContent(state));

        if (state.status === 'pending') expect(dueWork(state).map(({ name }) => name)).toContain('deadline');
        else
          expect((ended ??= JSON.stringify([state.status, state.edits]))).toBe(
            JSON.stringify([state.status, state.edits]),
          );
      }

      const { result, status } = summarise(state);
      endings.add(status);
      expect(entries.filter(({ type }) => type === 'ended')).toHaveLength(status === 'pending' ? 0 : 1);
      expect(
        entries.every(
          (entry, n) => entry.hash === hashEntry(entry) && entry.prev === (entries[n - 1]?.hash ?? ''),
        ),
      ).toBe(true);
      if (result)
        expect(apply(draft, result.feedback)).toEqual({
          ...(result.content as object),
          to: draft.to,
          subject: draft.subject,
        });
      for (const [stage, { quorum }] of result?.approved ? stages.entries() : []) {
        const approvers = yeses
          .filter((yes) => yes.stage === stage && yes.text === textAtEndOf[stage])
          .map(({ id }) => id);
        expect(new Set(approvers).size).toBeGreaterThanOrEqual(quorum);
      }
    }),
    { seed: 20261225, numRuns: 1500 },
  );
  expect([...endings].toSorted()).toEqual([
    'approved',
    'changes-requested',
    'channel-unreachable',
    'pending',
    'rejected',
    'reviewer-timeout',
    'withdrawn',
  ]);
});
