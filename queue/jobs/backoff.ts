/** Grows with the time spent failing, so it needs no counter and is the same after a restart. */
export function backoff(failingFor: number, longest: number): number {
  return Math.round(Math.min(Math.max(failingFor / 2, 250), longest));
}

/** How long an update, a reminder or a webhook is tried before it is given up. */
export const PATIENCE = 24 * 3_600_000;
