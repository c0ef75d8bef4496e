import { setTimeout as delay } from 'node:timers/promises';
import pRetry from 'p-retry';
import { DeliveryFault, StoreUnavailableError } from '../errors.ts';
import { causeOf } from '../review/redact-tokens.ts';
import { stageDeliveries, type ReviewState } from '../review/state.ts';
import type { Submission } from '../review/submission.ts';
import { viewOf } from '../review/view.ts';
import type { Core } from '../service/core.ts';
import { withTimeout, TIMED_OUT } from '../time/timeout.ts';

/** How long an approval waits for unread replies. A channel that is down must not block approvals on its fallback. */
const READ_WITHIN = 5000;
const BETWEEN_TRIES = 200;

/** Reads replies before an approval counts, so that an earlier "no" wins even if its event was late or lost. */
export async function readPendingRefusals(
  core: Core,
  state: ReviewState,
  { stampedAt }: Submission,
): Promise<void> {
  // Reading gets at most half of the time left, so that it does not make the approval late.
  const lastChance = (stampedAt === undefined ? state.deadline : state.closingUntil) ?? Infinity;
  const limit = Math.min(READ_WITHIN, (lastChance - core.now()) / 2);
  const reads = stageDeliveries(state).flatMap((delivery) => {
    const channel = core.channels.find(({ name }) => name === delivery.channel);
    const mayBeOut = delivery.status === 'delivered' || (delivery.status === 'sending' && delivery.stray);
    if (!channel?.hearRefusals || !mayBeOut) return [];
    const view = viewOf(state, state.deliveries.indexOf(delivery), core.policy, core.now());
    return readWithin(limit, async () => channel.hearRefusals?.(view)).catch((error: unknown) => {
      if (error instanceof StoreUnavailableError) throw error;
      core.log.warn(
        { review: state.id, channel: channel.name, cause: causeOf(error) },
        'replies could not be read before an approval',
      );
    });
  });
  await Promise.all(reads);
}

function readWithin(limit: number, read: () => Promise<void>): Promise<void> {
  const until = performance.now() + limit;
  async function attempt(): Promise<void> {
    if ((await withTimeout(until - performance.now(), read())) === TIMED_OUT)
      throw new Error('It did not answer.');
  }
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 0,
    shouldRetry({ error }) {
      const fault = error instanceof DeliveryFault ? error : undefined;
      const pause = fault?.retryAfter ?? BETWEEN_TRIES;
      return !fault?.permanent && performance.now() + pause < until && delay(pause, true);
    },
  });
}
