import { setTimeout as delay } from 'node:timers/promises';
import type { ReviewState } from '../review/state.ts';
import { commit } from '../service/commit.ts';
import type { Core } from '../service/core.ts';
import { LOCK_DURATION, RETRY_DELAY } from '../store.ts';
import type { StepResult } from './send.ts';

/** The store that made a step fail is often back within seconds. */
const TRIES = 5;

/**
 * Runs a step that sends or changes a delivery. One that outlasts its lock and then fails may have landed after another
 * worker's last word. So if the stage has ended meanwhile, the delivery is found and closed once more.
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

  async function persistently(tries: number): Promise<void> {
    try {
      await markForRecovery();
    } catch (error) {
      if (tries === 1) throw error;
      await delay(RETRY_DELAY, undefined, { ref: false });
      await persistently(tries - 1);
    }
  }

  const startedAt = core.now();
  let result: StepResult | undefined;
  try {
    return (result = await step());
  } finally {
    if (typeof result !== 'object' && core.now() - startedAt >= LOCK_DURATION) await persistently(TRIES);
  }
}
