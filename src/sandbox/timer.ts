const LONGEST_MS = 2 ** 31 - 1;

/** A delay that Node's timers can hold. They fire at once when given a longer one, such as `Infinity`. */
export function timerMs(ms: number): number {
  return Math.min(ms, LONGEST_MS);
}
