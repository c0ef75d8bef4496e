import type { GateError } from '../errors.ts';
import type { Content, GateLevel, Result, Review, ReviewOptions } from '../gate.ts';

/** With `key` or `campaign`, each draft gets a key made from its content, so a rerun finds the same reviews. */
export interface ReviewAllOptions<T> extends Omit<ReviewOptions, 'revises'> {
  /** One draft's own options, such as its `title`. A `key` given here is used as it is. */
  each?: ((draft: T, index: number) => Omit<ReviewOptions, 'signal'> | undefined) | undefined;
  /** Told as soon as a draft's review is stored, or found again. */
  onOpen?: ((review: Review<T>, index: number) => void) | undefined;
}

/** How the review of one draft ended. `draft` is the caller's own object. */
export type DraftOutcome<T> = { index: number; draft: T } & (
  | { result: Result<T>; error?: never }
  | { result?: never; error: GateError }
);

export type AskAll<T> = [
  drafts: Iterable<T>,
  gateLevel: GateLevel,
  reviewChannel?: string | undefined,
  options?: ReviewAllOptions<T> | undefined,
];

/** Nothing is sent until the loop starts. Leaving the loop ends the waits, not the reviews. */
export type ReviewAll = <T extends Content>(...request: AskAll<T>) => AsyncIterable<DraftOutcome<T>>;
