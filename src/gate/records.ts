import { randomBytes } from 'node:crypto';
import type { Records } from './store.ts';

/** How long the records of sent messages and handled replies are kept, so that a late reply is still recognised. */
export const RECORD_TTL = 30 * 86_400_000;

/** A lifetime that ends `RECORD_TTL` after a review's deadline. */
export const ttlAfter = (deadline: number | null): number | undefined =>
  deadline === null ? undefined : Math.max(deadline - Date.now(), 0) + RECORD_TTL;

export async function readRecord<T>(records: Records, key: string): Promise<T | undefined> {
  const stored = await records.get(key);
  return stored === undefined ? undefined : (JSON.parse(stored) as T);
}

export const writeRecord = (records: Records, key: string, value: unknown, ttl?: number): Promise<boolean> =>
  records.put(key, JSON.stringify(value), { ttl });

/** True for only the first caller with this key, in any process. */
export const isFirst = (records: Records, key: string): Promise<boolean> =>
  records.put(key, '', { ifAbsent: true, ttl: RECORD_TTL });

/** A random value that is made once, and that every process on the store then shares. */
export async function sharedRandom(
  records: Records,
  key: string,
  bytes: number,
  prefix = '',
): Promise<string> {
  const stored = await records.get(key);
  if (stored !== undefined) return stored;
  await records.put(key, prefix + randomBytes(bytes).toString('hex'), { ifAbsent: true });
  return sharedRandom(records, key, bytes, prefix);
}
