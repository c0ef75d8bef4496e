import { inTime } from '../src/gate/in-time.ts';

/** Jobs at once in each lane. On Redis as many again may start beside them, from this process's own writes. */
export const CONCURRENCY = 64;

/** How long a dead worker's job stays locked before another takes it. */
export const LOCK_DURATION = 5000;

/** How long a job that threw waits for its next run. */
export const RETRY_DELAY = 1000;

/** How long stopping waits for running jobs. One that is cut short runs again elsewhere. */
const GRACE = 3000;

export async function withGrace(finishing: Promise<unknown>): Promise<void> {
  await inTime(GRACE, finishing);
}
