import { randomUUID } from 'node:crypto';
import type { Store } from '../store.ts';

/** Takes a lease and renews it until the returned function releases it. `undefined` if someone else holds it. */
export async function holdLease(
  store: Pick<Store, 'lease'>,
  name: string,
  ttl: number,
): Promise<(() => Promise<void>) | undefined> {
  const holder = randomUUID();
  if (!(await store.lease(name, holder, ttl))) return undefined;
  const renewal = setInterval(() => void store.lease(name, holder, ttl).catch(() => {}), ttl / 4).unref();
  return async () => {
    clearInterval(renewal);
    await store.lease(name, holder, 0);
  };
}
