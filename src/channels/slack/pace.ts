import { setTimeout as delay } from 'node:timers/promises';
import { DeliveryFault } from '../../gate/errors.ts';

const BURST = 3;

/** Waits until a channel's rate limit allows a post. A wait longer than `maxWait` throws, so that the queue retries. */
export type Pace = (channel: string, maxWait: number) => Promise<void>;

export function createPace(postsPerSecond: number, stopped: AbortSignal): Pace {
  const interval = 1000 / postsPerSecond;
  const nextTurn = new Map<string, number>();

  return async (channel, maxWait) => {
    const now = performance.now();
    const turn = Math.max(nextTurn.get(channel) ?? -Infinity, now - (BURST - 1) * interval);
    const wait = turn - now;
    if (wait > maxWait) {
      // Jitter, so that the waiting jobs do not all retry at once.
      const retryAfter = Math.ceil(wait * (1 + Math.random()));
      throw new DeliveryFault('It is waiting for its turn to be posted.', { retryAfter });
    }
    nextTurn.set(channel, turn + interval);
    if (wait > 0) await delay(wait, undefined, { signal: stopped });
  };
}
