import { withTimeout } from '../src/gate/time/timeout.ts';

/** Concurrent jobs per lane. On Redis, this process's own writes may start as many again. */
export const CONCURRENCY = 64;

/** How long stopping waits for running jobs. One that is cut short runs again elsewhere. */
const GRACE = 3000;

export async function waitForRunningJobs(finishing: Promise<unknown>): Promise<void> {
  await withTimeout(GRACE, finishing);
}
