import { parseJson } from './content/json.ts';
import { damagedRecord } from './damage.ts';
import { isDamagedRecord } from './record-forms.ts';
import type { Records } from './store.ts';

/** How long the records of sent messages and handled replies are kept, so that a late reply is still recognised. */
export const RECORD_TTL = 30 * 86_400_000;

/** A lifetime that ends `RECORD_TTL` after a review's deadline. */
export const ttlAfter = (deadline: number | null): number | undefined =>
  deadline === null ? undefined : Math.max(deadline - Date.now(), 0) + RECORD_TTL;

export function parseRecord<T>(key: string, stored: string): T {
  const value = parseJson(stored);
  if (value === undefined || isDamagedRecord(key, stored)) throw damagedRecord(key);
  return value as T;
}

export async function readRecord<T>(records: Records, key: string): Promise<T | undefined> {
  const stored = await records.get(key);
  return stored === undefined ? undefined : parseRecord<T>(key, stored);
}

/** A record's text. Like the store itself for one that it cannot decode, this throws if the record is damaged. */
export async function readRecordText(records: Records, key: string): Promise<string | undefined> {
  const stored = await records.get(key);
  if (stored !== undefined && isDamagedRecord(key, stored)) throw damagedRecord(key);
  return stored;
}

/** Every sound record, and the names of the damaged ones. */
export async function surveyRecords(
  records: Records,
): Promise<{ sound: Awaited<ReturnType<Records['list']>>; damaged: string[] }> {
  const damaged: string[] = [];
  const sound = [];
  for (const record of await records.list('', (key) => damaged.push(key))) {
    if (isDamagedRecord(record.key, record.value)) damaged.push(record.key);
    else sound.push(record);
  }
  return { sound, damaged };
}

export const writeRecord = (records: Records, key: string, value: unknown, ttl?: number): Promise<boolean> =>
  records.put(key, JSON.stringify(value), { ttl });

/** True for only the first caller with this key, in any process. */
export const isFirst = (records: Records, key: string): Promise<boolean> =>
  records.put(key, '', { ifAbsent: true, ttl: RECORD_TTL });
