type Group = 'faults' | 'outcomes' | 'answers' | 'contests' | 'mails';
export type Counts = Record<Group, Record<string, number>>;

/** What must have happened at least once, beside each fault, for a run to prove anything. */
const EXPECTED = {
  outcomes: [
    'approved',
    'changes-requested',
    'rejected',
    'withdrawn',
    'reviewer-timeout',
    'channel-unreachable',
  ],
  answers: [
    'button',
    'reply',
    'form acknowledged',
    'form refused',
    'page acknowledged',
    'page refused',
    'mail',
    'remark in a thread',
    'remark by mail',
  ],
  contests: [
    'approved with edits',
    'several approvers',
    'ineligible person',
    'double click',
    'answer after an edit',
    'race with the deadline',
    'repeated key',
    'racing claims',
    'remark under a rate limit',
    'remark with every gate down',
    'remark confirmed',
    'approval held',
  ],
  mails: ['action done'],
};

export interface Tally {
  counts: Counts;
  add(group: Group, name: string, times?: number): void;
  /** What is expected and has not happened. */
  missing(): string[];
}

export function createTally(): Tally {
  const zeros = (names: string[]): Record<string, number> =>
    Object.fromEntries(names.map((name) => [name, 0]));
  const counts: Counts = {
    faults: {},
    outcomes: zeros(EXPECTED.outcomes),
    answers: zeros(EXPECTED.answers),
    contests: zeros(EXPECTED.contests),
    mails: zeros(EXPECTED.mails),
  };
  return {
    counts,
    add: (group, name, times = 1) => void (counts[group][name] = (counts[group][name] ?? 0) + times),
    missing: () =>
      Object.values(counts).flatMap((group) => Object.keys(group).filter((name) => group[name] === 0)),
  };
}
