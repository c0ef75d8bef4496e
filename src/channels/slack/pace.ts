import { setTimeout as delay } from 'node:timers/promises';
import { DeliveryFault } from '../../gate/errors.ts';

const BURST = 3;

/** Resolves at a channel's next turn to post. A turn more than `patience` away is left for the queue to wait for. */
export type Pace = (channel: string, patience: number) => Promise<void>;

export function createPace(postsPerSecond: number, stopped: AbortSignal): Pace {
  const interval = 1000 / postsPerSecond;
  const nextTurn = new Map<string, number>();

  return async (channel, patience) => {
    const now = performance.now();
    const turn = Math.max(nextTurn.get(channel) ?? -Infinity, now - (BURST - 1) * interval);
    const wait = turn - now;
    if (wait > patience) {
      // Spread out, so that those who wait do not all come back at once.
      const retryAfter = Math.ceil(wait * (1 + Math.random()));
      throw new DeliveryFault('It is waiting for its turn to be posted.', { retryAfter });
    }
    nextTurn.set(channel, turn + interval);
    if (wait > 0) await delay(wait, undefined, { signal: stopped });
  };
}
