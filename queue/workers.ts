import { withTimeout } from '../src/gate/time/timeout.ts';

/** Jobs at once in each lane. On Redis as many again may start beside them, from this process's own writes. */
export const CONCURRENCY = 64;

/** How long stopping waits for running jobs. One that is cut short runs again elsewhere. */
const GRACE = 3000;

export async function waitForRunningJobs(finishing: Promise<unknown>): Promise<void> {
  await withTimeout(GRACE, finishing);
}
