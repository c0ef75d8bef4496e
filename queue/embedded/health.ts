import { statfsSync } from 'node:fs';
import type { Check } from '../../src/gate/store.ts';
import type { Batches } from './batches.ts';
import { FULL_ADVICE, type Database } from './database.ts';

const MEGABYTE = 2 ** 20;
const NEARLY_FULL = 100 * MEGABYTE;
/** A small write would fit into a page that the file already has, however full its disk. */
const PROBE_BYTES = 65_536;

export function checkDatabase(database: Database): Check[] {
  const { path } = database;
  const verdict = database.column<string>('PRAGMA quick_check(1)')[0];
  const checks: Check[] = [
    verdict === 'ok'
      ? { name: 'store', status: 'ok', detail: `${path} is sound.` }
      : {
          name: 'store',
          status: 'fail',
          detail: `${path} is damaged (${verdict}). Restore it with human-gate import.`,
        },
  ];
  const { bavail, bsize } = statfsSync(path);
  if (bavail * bsize < NEARLY_FULL) {
    const detail = `The disk of ${path} has ${Math.floor((bavail * bsize) / MEGABYTE)} MB left. ${FULL_ADVICE}`;
    checks.push({ name: 'store disk', status: 'warn', detail });
  }
  return checks;
}

/** Two transactions, because SQLite never writes a page that is freed in the one that filled it. */
export async function checkWritable(database: Database, { write }: Batches): Promise<void> {
  const probe = 'x'.repeat(PROBE_BYTES);
  await write(() => database.run("INSERT OR REPLACE INTO leases VALUES ('probe', ?, 0)", probe));
  await write(() => database.run("DELETE FROM leases WHERE name = 'probe'"));
}
