import pRetry from 'p-retry';
import type { ReviewState } from '../review/state.ts';
import { commit } from '../service/commit.ts';
import type { Core } from '../service/core.ts';
import { LOCK_DURATION, RETRY_DELAY } from '../store.ts';
import { isRetryTime, type StepResult } from './send.ts';

/**
 * Runs a step that sends or updates a delivery. A step that outlasts its lock and then fails may still have reached the
 * channel, after another worker closed the delivery. So if the stage has ended, the delivery is found and closed again.
 */
export async function repairAfterLostLock(
  core: Core,
  before: ReviewState,
  delivery: number,
  step: () => Promise<StepResult>,
): Promise<StepResult> {
  async function markForRecovery(): Promise<void> {
    const latest = await core.store.read(before.id);
    if (latest && (latest.status !== before.status || latest.stage !== before.stage))
      await commit(core, latest, { type: 'attempted', delivery });
  }

  const startedAt = core.now();
  async function afterFailure(): Promise<void> {
    if (core.now() - startedAt < LOCK_DURATION) return;
    // The step may have failed because the store was down, and the store is often back within seconds.
    await pRetry(markForRecovery, { retries: 4, minTimeout: RETRY_DELAY, factor: 1, unref: true });
  }

  const result = await step().catch(async (error: unknown) => {
    await afterFailure();
    throw error;
  });
  if (isRetryTime(result)) await afterFailure();
  return result;
}
