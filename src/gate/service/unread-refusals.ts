import { DeliveryFault } from '../delivery-fault.ts';
import { StoreUnavailableError } from '../errors.ts';
import { inTime, LATE } from '../in-time.ts';
import { stageDeliveries, type ReviewState } from '../review/state.ts';
import { viewOf } from '../review/view.ts';
import { causeOf } from '../review/without-tokens.ts';
import type { Core } from './core.ts';

/** After this the approval is taken all the same: a channel that is down must not stop its own fallback. */
const READ_WITHIN = 5000;
const BETWEEN_TRIES = 200;

/** Gives a "no" that was sent first, but whose notice is late or lost, the chance to count before an approval. */
export async function hearUnreadRefusals(core: Core, state: ReviewState): Promise<void> {
  const reads = stageDeliveries(state).flatMap((delivery) => {
    const channel = core.channels.find(({ name }) => name === delivery.channel);
    const mayBeOut = delivery.status === 'delivered' || (delivery.status === 'sending' && delivery.stray);
    if (!channel?.hearRefusals || !mayBeOut) return [];
    const view = viewOf(state, state.deliveries.indexOf(delivery), core.policy, core.now());
    return persistently(async () => channel.hearRefusals?.(view)).catch((error: unknown) => {
      if (error instanceof StoreUnavailableError) throw error;
      core.log.warn(
        { review: state.id, channel: channel.name, cause: causeOf(error) },
        'replies could not be read before an approval',
      );
    });
  });
  await Promise.all(reads);
}

async function persistently(read: () => Promise<void>): Promise<void> {
  const until = performance.now() + READ_WITHIN;
  for (;;) {
    try {
      if ((await inTime(until - performance.now(), read())) !== LATE) return;
      throw new Error('It did not answer.');
    } catch (error) {
      const fault = error instanceof DeliveryFault ? error : undefined;
      const pause = fault?.retryAfter ?? BETWEEN_TRIES;
      if (fault?.permanent || performance.now() + pause >= until) throw error;
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }
}
