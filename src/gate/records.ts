import { parseJson } from './content/json.ts';
import { damagedRecord } from './damage.ts';
import { breaksForm } from './record-forms.ts';
import type { Records } from './store.ts';

/** How long the records of sent messages and handled replies are kept, so that a late reply is still recognised. */
export const RECORD_TTL = 30 * 86_400_000;

/** A lifetime that ends `RECORD_TTL` after a review's deadline. */
export const ttlAfter = (deadline: number | null): number | undefined =>
  deadline === null ? undefined : Math.max(deadline - Date.now(), 0) + RECORD_TTL;

export function parseRecord<T>(key: string, stored: string): T {
  const value = parseJson(stored);
  if (value === undefined || breaksForm(key, stored)) throw damagedRecord(key);
  return value as T;
}

export async function readRecord<T>(records: Records, key: string): Promise<T | undefined> {
  const stored = await records.get(key);
  return stored === undefined ? undefined : parseRecord<T>(key, stored);
}

/** A record's text. Like the store itself for one that it cannot decode, this throws if it breaks its form. */
export async function readRecordText(records: Records, key: string): Promise<string | undefined> {
  const stored = await records.get(key);
  if (stored !== undefined && breaksForm(key, stored)) throw damagedRecord(key);
  return stored;
}

export const writeRecord = (records: Records, key: string, value: unknown, ttl?: number): Promise<boolean> =>
  records.put(key, JSON.stringify(value), { ttl });

/** True for only the first caller with this key, in any process. */
export const isFirst = (records: Records, key: string): Promise<boolean> =>
  records.put(key, '', { ifAbsent: true, ttl: RECORD_TTL });
