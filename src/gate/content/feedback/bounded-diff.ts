import { diffArrays } from 'diff';

export type Difference<T> = ReturnType<typeof diffArrays<T>>;

/** Compares two lists. It gives `undefined` if they are too unlike, and the caller then shows both whole. */
export type Differ = <T>(
  before: T[],
  after: T[],
  same?: (a: T, b: T) => boolean,
) => Difference<T> | undefined;

const MAX_CHANGES = 400;
/** Enough for one text with that many changes. */
const SPARE_COMPARISONS = 100_000;
const COMPARISONS_PER_ITEM = 4;

/**
 * A differ whose calls share one allowance, which grows with the lists that it is given. So the work on a whole draft
 * is linear in its size, however many fields it has. Unlike a time limit, it gives the same answer on a busy machine.
 */
export function boundedDiffer(maxChanges = MAX_CHANGES): Differ {
  let left = SPARE_COMPARISONS;
  const exhausted = new Error('The allowance is used up.');
  return (before, after, same = Object.is) => {
    left += COMPARISONS_PER_ITEM * (before.length + after.length);
    try {
      return diffArrays(before, after, {
        // A short list against a long one takes steps that compare nothing.
        maxEditLength: Math.min(maxChanges, Math.ceil(Math.sqrt(2 * left))),
        comparator(a, b) {
          if (--left < 0) throw exhausted;
          return same(a, b);
        },
      });
    } catch (error) {
      if (error === exhausted) return undefined;
      throw error;
    }
  };
}
