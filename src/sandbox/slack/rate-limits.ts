import { lookUp } from './directory.ts';
import { optional, type Method } from './methods/method.ts';
import type { Call, Workspace } from './workspace.ts';

/** Takes one call from its allowance. Returns the seconds to wait when nothing is left. */
type RateLimiter = (call: Call, rate: Method['rate']) => number | undefined;

export function createRateLimiter({ timing, quirks, directory }: Workspace): RateLimiter {
  const buckets = new Map<string, { used: number; at: number }>();

  function allowance(
    { method, args }: Call,
    rate: Method['rate'],
  ): { key: string; size: number; perMinute: number } {
    if (rate === 'channel') {
      const channel = optional(args, 'channel') ?? '';
      const named = lookUp(directory.channels, channel);
      // A direct conversation can also be named by its user's id.
      const key = (named?.kind === 'im' ? [...named.members][0] : named?.id) ?? channel;
      return { key, size: timing.postBurst, perMinute: 60 };
    }
    const perMinute =
      quirks.restrictedHistory && /^conversations\.(history|replies)$/.test(method) ? 1 : rate;
    return { key: method, size: perMinute, perMinute };
  }

  return (call, rate) => {
    if (timing.rateLimitSpeed === Infinity) return undefined;
    const { key, size, perMinute } = allowance(call, rate);
    const perMs = (perMinute * timing.rateLimitSpeed) / 60_000;
    const at = performance.now();
    const last = buckets.get(key) ?? { used: 0, at };
    const used = Math.max(0, last.used - (at - last.at) * perMs) + 1;
    if (used > size) return Math.ceil((used - size) / perMs / 1000);
    buckets.set(key, { used, at });
    return undefined;
  };
}
