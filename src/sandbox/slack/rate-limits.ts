import { lookUp } from './directory.ts';
import { optional, type Method } from './methods/method.ts';
import type { Call, Workspace } from './workspace.ts';

/**
 * Takes one call from its allowance. When nothing is left it returns the seconds to wait, and refuses every call
 * until they have passed.
 */
type RateLimiter = (call: Call, rate: Method['rate']) => number | undefined;

export function createRateLimiter({ timing, quirks, directory }: Workspace): RateLimiter {
  const buckets = new Map<string, { used: number; pausedMs: number; at: number }>();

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
    const speed = timing.rateLimitSpeed;
    const perMs = perMinute / 60_000;
    const at = performance.now();
    const last = buckets.get(key) ?? { used: 0, pausedMs: 0, at };
    const elapsedMs = (at - last.at) * speed;
    const used = Math.max(0, last.used - elapsedMs * perMs);
    let pausedMs = Math.max(0, last.pausedMs - elapsedMs);
    const refillMs = (used + 1 - size) / perMs;
    if (pausedMs === 0 && refillMs > 0)
      pausedMs = Math.max(refillMs, rate === 'channel' ? 0 : timing.retryAfterMs);
    buckets.set(key, { used: pausedMs > 0 ? used : used + 1, pausedMs, at });
    return pausedMs > 0 ? Math.ceil(pausedMs / speed / 1000) : undefined;
  };
}
