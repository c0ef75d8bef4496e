import { setTimeout as delay } from 'node:timers/promises';
import Sqlite from 'libsql';
import { until } from '../until.ts';

/** Keeps every gate out of a SQLite file, as a stalled disk would. False if it never got the lock. */
export async function lockStore(path: string, milliseconds: number): Promise<boolean> {
  const sqlite = new Sqlite(path);
  const lock = (): boolean => {
    try {
      sqlite.exec('BEGIN EXCLUSIVE');
    } catch {
      // A gate has it. Waiting inside the driver would stop the reviewers too.
    }
    return sqlite.inTransaction;
  };
  try {
    sqlite.exec('PRAGMA busy_timeout = 0');
    if (!(await until(lock, milliseconds, 5))) return false;
    await delay(milliseconds);
    sqlite.exec('ROLLBACK');
    return true;
  } finally {
    sqlite.close();
  }
}
