import { isPlainObject } from '../content/json.ts';

/** The work that one condition may do on one draft. It is counted, not timed, so every machine gives the same answer. */
export const MAX_STEPS = 20_000;

/** How many characters make a step, by what is done with them. */
export const CHARACTERS_A_STEP = { search: 2000, read: 200, match: 50 };

export interface Budget {
  /** @throws Once the steps are used up. */
  spend(steps: number): void;
  reset(): void;
}

export function createBudget(): Budget {
  // Made once, because a loop goes on after an error and would pay for a stack trace at every turn.
  const tooMuch = new Error('The draft is too large for this condition.');
  let left = MAX_STEPS;
  return {
    spend(steps) {
      if ((left -= steps) < 0) throw tooMuch;
    },
    reset: () => void (left = MAX_STEPS),
  };
}

const VALUES_A_STEP = 20;

/** The steps that it takes to read a whole value. */
export function stepsToRead(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length / CHARACTERS_A_STEP.read;
  if (!Array.isArray(value) && !isPlainObject(value)) return 0;
  let steps = 0;
  for (const item of Object.values(value)) {
    if ((steps += 1 / VALUES_A_STEP + stepsToRead(item)) > MAX_STEPS) break;
  }
  return steps;
}
