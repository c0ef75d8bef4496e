import { setTimeout as delay } from 'node:timers/promises';
import { rateLimitWait } from '../../channels/slack/faults.ts';

/** Slack allows about 50 reads of threads a minute. Catch-up takes under half, since two processes may run it. */
const READ_EVERY = 2500;
const BURST = 10;
/** After a rate limit, catch-up stays back this many turns, so that the approvals which were held read first. */
const HEAD_START = 4;

/** Shares Slack's limit on reading threads between approvals and catch-up. */
export interface ReadTurns {
  /** Reads at once, and takes the next turn away from catch-up. */
  first<T>(read: () => Promise<T>): Promise<T>;
  /** Reads when there is a turn to spare. */
  whenFree<T>(read: () => Promise<T>): Promise<T>;
}

/** `speed` is 1 for Slack's own limits. */
export function createReadTurns(
  speed: number,
  stopped: AbortSignal,
  clock = {
    now: (): number => performance.now(),
    wait: (time: number): Promise<void> => delay(time, undefined, { signal: stopped }),
  },
): ReadTurns {
  const interval = READ_EVERY / speed;
  let nextTurn = -Infinity;

  async function first<T>(read: () => Promise<T>): Promise<T> {
    const now = clock.now();
    // A rush of approvals delays catch-up while it lasts, but leaves no debt of more than one burst.
    const turn = Math.max(nextTurn, now - (BURST - 1) * interval);
    nextTurn = Math.max(turn, Math.min(turn + interval, now + BURST * interval));
    try {
      return await read();
    } catch (error) {
      const wait = rateLimitWait(error);
      if (wait !== undefined) nextTurn = Math.max(nextTurn, clock.now() + wait + HEAD_START * interval);
      throw error;
    }
  }

  return {
    first,
    async whenFree(read) {
      while (nextTurn > clock.now()) await clock.wait(nextTurn - clock.now());
      return first(read);
    },
  };
}
