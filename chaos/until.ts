import { setTimeout as delay } from 'node:timers/promises';

/** What `find` finds, or nothing once `limit` milliseconds have passed. */
export async function until<T>(
  find: () => T | Promise<T>,
  limit: number,
  interval = 50,
): Promise<T | undefined> {
  const end = performance.now() + limit;
  do {
    const found = await find();
    if (found) return found;
    await delay(interval);
  } while (performance.now() < end);
  return undefined;
}
