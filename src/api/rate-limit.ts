const MINUTE = 60_000;

/** A token bucket for each name. Gives 0 when a request may pass, or else the seconds until one may. */
export function createRateLimit(perMinute: number, now: () => number): (name: string) => number {
  const buckets = new Map<string, { tokens: number; at: number }>();
  return (name) => {
    if (perMinute === 0) return 0;
    const at = now();
    const last = buckets.get(name) ?? { tokens: perMinute, at };
    const tokens = Math.min(perMinute, last.tokens + (Math.max(at - last.at, 0) * perMinute) / MINUTE);
    buckets.set(name, { tokens: tokens >= 1 ? tokens - 1 : tokens, at });
    return tokens >= 1 ? 0 : Math.ceil(((1 - tokens) * 60) / perMinute);
  };
}
