import { randomBytes } from 'node:crypto';
import { unlessDamaged } from './damage.ts';
import type { Log } from './log.ts';
import { readRecordText, RECORD_TTL } from './records.ts';
import type { Records } from './store.ts';

const random = (bytes: number): string => randomBytes(bytes).toString('hex');

/** The random values that are made once, and that every process on a store then shares. `record-forms.ts` checks them. */
const SHARED_VALUES = {
  'store-id': (): string => random(8),
  secret: (): string => random(32),
  'api-key': (): string => `hg_${random(20)}`,
};

type Name = keyof typeof SHARED_VALUES;

export const isSharedValue = (key: string): boolean => Object.hasOwn(SHARED_VALUES, key);

/** The record of when the store was found empty. While it exists, `import` restores the other records too. */
export const EMPTIED_AT = 'store-emptied-at';

export const REMOVAL_NOTES = 'removed-damaged:';
/** Short, so that a later import does not take away a new API key that agents have been given since. */
export const REMOVAL_NOTE_HOURS = 24;

/**
 * The record that says that a shared value was removed as damaged. While it exists, the missing value is no sign of an
 * emptied store, and `import` restores the backup's value even over a new one.
 */
export const removalNote = (name: string): string => REMOVAL_NOTES + name;

/** What this process has read from each store. */
const known = new WeakMap<Records, Map<Name, string>>();

async function storedOr(records: Records, name: Name, make: () => Promise<string>): Promise<string> {
  const stored = await readRecordText(records, name);
  if (stored === undefined) {
    await records.put(name, await make(), { ifAbsent: true });
    return storedOr(records, name, make);
  }
  known.set(records, (known.get(records) ?? new Map<Name, string>()).set(name, stored));
  return stored;
}

/** Throws for a damaged value, which as a secret or a key could be guessed. */
export async function sharedValue(records: Records, name: Name): Promise<string> {
  return known.get(records)?.get(name) ?? storedOr(records, name, async () => SHARED_VALUES[name]());
}

/**
 * Writes this process's values back into a store that has lost or damaged them, and takes over any that another process
 * has made since. Otherwise its links, buttons and key would work only until it restarts.
 */
export async function restoreSharedValues(records: Records, log: Log): Promise<void> {
  async function lost(name: Name, value: string): Promise<string> {
    if ((await records.get(removalNote(name))) !== undefined) return value;
    if (await records.put(EMPTIED_AT, new Date().toISOString(), { ifAbsent: true, ttl: RECORD_TTL }))
      log.error({}, 'the store was emptied; restore a backup with human-gate import');
    return value;
  }
  await Promise.all(
    (Object.keys(SHARED_VALUES) as Name[]).map(async (name) => {
      const value = known.get(records)?.get(name) ?? (await unlessDamaged(readRecordText(records, name)));
      if (value === undefined || (await unlessDamaged(storedOr(records, name, () => lost(name, value)))))
        return;
      await records.put(name, value);
      log.error({ record: name }, 'damaged record repaired');
    }),
  );
}
