import { setTimeout as delay } from 'node:timers/promises';
import { DeliveryFault } from '../../gate/errors.ts';

const BURST = 3;
const MAX_WAIT = 4000;
/** How far ahead a key may book its only turn, whatever its `maxWait`. An attempt is given up after 30 s at the least. */
const LONGEST_WAIT = 20_000;

export interface Post {
  channel: string;
  /** The API key whose turn in the channel this takes. */
  owner?: string | undefined;
  /** How long to wait in this process for the channel's rate limit, in milliseconds. */
  maxWait?: number | undefined;
}

export interface Pace {
  /** Waits until the channel's rate limit allows the post. A wait that is too long throws, so that the queue retries. */
  takeTurn(post: Post): Promise<void>;
  /** Throws if `takeTurn` would, and books nothing. It spares a backlog the work of preparing posts in vain. */
  checkRoom(post: Post): void;
}

interface Turns {
  next: number;
  /** How often a post went ahead of those that wait, and when last. */
  jumps: number;
  jumpedAt: number;
  latestByOwner: Map<string | undefined, number>;
}

/**
 * Keys share a channel fairly. One that has been quiet posts at once, ahead of a backlog, which then loses a turn. Any
 * other is sure of one turn, so a backlog cannot take them all.
 */
export function createPace(postsPerSecond: number, stopped: AbortSignal): Pace {
  const interval = 1000 / postsPerSecond;
  const channels = new Map<string, Turns>();

  /** The post's wait, and the channel's turns once it is booked. */
  function plan({ channel, owner, maxWait = MAX_WAIT }: Post, now: number): { wait: number; turns: Turns } {
    const turns: Turns = channels.get(channel) ?? {
      next: -Infinity,
      jumps: 0,
      jumpedAt: -Infinity,
      latestByOwner: new Map(),
    };
    const turn = Math.max(turns.next, now - (BURST - 1) * interval);
    const latest = turns.latestByOwner.get(owner) ?? -Infinity;
    const goesAhead = turn > now && Math.max(latest, turns.jumpedAt) <= now - BURST * interval;
    const wait = goesAhead ? 0 : Math.max(turn - now, 0);
    if (wait > (latest > now ? maxWait : LONGEST_WAIT)) {
      // Jitter, so that the waiting jobs do not all retry at once.
      const retryAfter = Math.ceil(wait * (1 + Math.random()));
      throw new DeliveryFault('It is waiting for its turn to be posted.', { retryAfter });
    }
    return {
      wait,
      turns: { ...turns, next: turn + interval, ...(goesAhead && { jumps: turns.jumps + 1, jumpedAt: now }) },
    };
  }

  return {
    async takeTurn(post) {
      const now = performance.now();
      const { wait, turns } = plan(post, now);
      turns.latestByOwner.set(post.owner, now + wait);
      channels.set(post.channel, turns);
      if (wait === 0) return;
      await delay(wait, undefined, { signal: stopped });
      // A post that went ahead meanwhile took this turn. Without the extra wait, Slack would see too long a burst.
      const lostTurns = (channels.get(post.channel) as Turns).jumps - turns.jumps;
      if (lostTurns > 0) await delay(lostTurns * interval, undefined, { signal: stopped });
    },
    checkRoom: (post) => void plan(post, performance.now()),
  };
}
