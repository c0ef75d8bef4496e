import type { Objection } from './objections.ts';

interface Violation {
  rule: `G${1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9}`;
  message: string;
}

interface Facts {
  name: string;
  strict: boolean;
  roundsUsedUp: boolean;
  /** Why the collected feedback is out of date, if it is. */
  outdated: string | undefined;
  last?: {
    reviewer: string;
    approved: boolean;
    rejected: boolean;
    objections: Objection[];
    problems: string[];
  };
  /** What the file holds now: the reviewed text with its edits, the reviewed text still without them, or neither. */
  file: 'edited' | 'unedited' | 'other';
  /** Where the review went, if not to a sidecar. */
  channel?: string | undefined;
  waiver?: string | undefined;
  /** Refusals that an earlier close has already waived. */
  waivedBefore: string[];
}

export interface RuleResults {
  refusals: Violation[];
  warnings: Violation[];
  /** The refusals that the waiver overrides. It overrides nothing unless it overrides them all. */
  waived: Violation[];
}

export const ROUNDS_USED_UP = 'The rounds are used up. Stop, and escalate to a person.';

const WAIVABLE = new Set<Violation['rule']>(['G2', 'G3', 'G4', 'G7']);
const NEEDS_STRICT = new Set<Violation['rule']>(['G8', 'G9']);

export const describeViolation = ({ rule, message }: Violation): string => `${rule} ${message}`;

/** Rules G1 to G9. Both `status` and `close` get their answer here. */
export function applyRules(facts: Facts): RuleResults {
  const { strict, waiver, channel, waivedBefore } = facts;
  const violations = [...findViolations(facts)].filter(
    (found) => !waivedBefore.includes(describeViolation(found)),
  );
  const refusals = violations.filter(({ rule }) => strict || !NEEDS_STRICT.has(rule));
  const warnings = violations.filter((found) => !refusals.includes(found));

  // Edits that only wait for `apply` need no further round.
  if (facts.roundsUsedUp && refusals.some(({ rule }) => rule !== 'G9' || facts.file !== 'unedited')) {
    refusals.push({ rule: 'G5', message: ROUNDS_USED_UP });
  }
  if (
    waiver !== undefined &&
    !/[\p{L}\p{N}]/u.test(waiver.replace(/\p{Default_Ignorable_Code_Point}/gu, ''))
  ) {
    refusals.push({ rule: 'G6', message: 'A waiver needs a reason.' });
  }
  refusals.sort((a, b) => a.rule.localeCompare(b.rule));
  const waives =
    waiver !== undefined && channel === undefined && refusals.every(({ rule }) => WAIVABLE.has(rule));
  return waives ? { refusals: [], warnings, waived: refusals } : { refusals, warnings, waived: [] };
}

function* findViolations({ name, last, outdated, file }: Facts): Generator<Violation> {
  if (!last) {
    yield {
      rule: 'G1',
      message: `No feedback on ${name} has been collected, so nobody is known to have read it.`,
    };
    return;
  }
  for (const { reference, severity, by, text } of last.objections) {
    const words = text.replace(/\s+/g, ' ').slice(0, 200).toWellFormed();
    yield { rule: 'G2', message: `The ${severity} ${reference} by ${by} is open: ${words}` };
  }
  if (last.rejected) yield { rule: 'G2', message: `${last.reviewer || 'The reviewer'} rejected ${name}.` };
  if (!last.reviewer)
    yield { rule: 'G3', message: 'Nobody is named. The sidecar needs a line "reviewer: NAME".' };
  if (outdated) yield { rule: 'G4', message: outdated };
  for (const problem of last.problems) yield { rule: 'G7', message: problem };
  if (!last.approved) yield { rule: 'G8', message: 'Nobody approved the last round.' };
  if (file === 'unedited')
    yield { rule: 'G9', message: `The reviewer's edits are not in ${name} yet. Run apply.` };
  if (file === 'other') {
    yield {
      rule: 'G9',
      message: `${name} is not the reviewed text plus the reviewer's edits. Open a new round.`,
    };
  }
}
