import { randomBytes } from 'node:crypto';
import type { Log } from './log.ts';
import { RECORD_TTL } from './records.ts';
import type { Records } from './store.ts';

const random = (bytes: number): string => randomBytes(bytes).toString('hex');

/** The random values that are made once, and that every process on a store then shares. */
export const SHARED_VALUES = {
  'store-id': (): string => random(8),
  secret: (): string => random(32),
  'api-key': (): string => `hg_${random(20)}`,
};

type Name = keyof typeof SHARED_VALUES;

/** The record of when the store was found empty. While it exists, `import` restores the other records too. */
export const EMPTIED_AT = 'store-emptied-at';

/** What this process has read from each store. */
const known = new WeakMap<Records, Map<Name, string>>();

async function storedOr(records: Records, name: Name, make: () => Promise<string>): Promise<string> {
  const stored = await records.get(name);
  if (stored === undefined) {
    await records.put(name, await make(), { ifAbsent: true });
    return storedOr(records, name, make);
  }
  known.set(records, (known.get(records) ?? new Map<Name, string>()).set(name, stored));
  return stored;
}

export async function sharedValue(records: Records, name: Name): Promise<string> {
  return known.get(records)?.get(name) ?? storedOr(records, name, async () => SHARED_VALUES[name]());
}

/**
 * Writes this process's values back into a store that has lost them, and takes over any that another process has
 * made since. Otherwise its links, buttons and key would work only until it restarts.
 */
export async function restoreSharedValues(records: Records, log: Log): Promise<void> {
  async function lost(value: string): Promise<string> {
    if (await records.put(EMPTIED_AT, new Date().toISOString(), { ifAbsent: true, ttl: RECORD_TTL }))
      log.error({}, 'the store was emptied; restore a backup with human-gate import');
    return value;
  }
  await Promise.all(
    (Object.keys(SHARED_VALUES) as Name[]).map(async (name) => {
      const value = known.get(records)?.get(name) ?? (await records.get(name));
      if (value !== undefined) await storedOr(records, name, () => lost(value));
    }),
  );
}
