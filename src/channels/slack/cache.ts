import { LRUCache } from 'lru-cache';

/** Caches each result for `ttl`, and shares a lookup that is under way. An error is not cached. */
export function cached<T>(ttl: number, lookUp: (key: string) => Promise<T>): (key: string) => Promise<T> {
  const cache = new LRUCache<string, { value: T }>({
    max: 5000,
    // The wall clock also counts the time that a laptop sleeps.
    ...(ttl < Infinity && { ttl, ttlResolution: 0, perf: { now: () => Date.now() } }),
    // A lookup that is evicted while under way still answers its callers.
    ignoreFetchAbort: true,
    // Boxed, because the cache cannot hold `undefined`.
    fetchMethod: async (key) => ({ value: await lookUp(key) }),
  });
  return async (key) => (await cache.forceFetch(key)).value;
}
