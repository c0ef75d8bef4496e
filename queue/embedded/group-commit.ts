import type { Database } from './database.ts';

/** Runs a write, and resolves once it is on disk. */
export type Commit = <T>(act: () => T) => Promise<T>;

interface Queued {
  act(): unknown;
  resolve(value: never): void;
  reject(error: unknown): void;
}

/** Syncing costs far more than writing, so the writes of one turn of the event loop share a transaction. */
export function groupCommit(database: Database): Commit {
  const queued: Queued[] = [];

  function commitAll(group: Queued[]): void {
    try {
      const results = database.transaction(() => group.map(({ act }) => act()));
      for (const [index, { resolve }] of group.entries()) resolve(results[index] as never);
    } catch (error) {
      // One bad write must not fail its neighbours. A store that is locked or full fails them all alike.
      const storeIsDown = /locked|busy|full|closed/i.test(String(error));
      for (const one of group) {
        if (group.length > 1 && !storeIsDown) commitAll([one]);
        else one.reject(error);
      }
    }
  }

  return (act) =>
    new Promise((resolve, reject) => {
      if (queued.push({ act, resolve, reject }) === 1) setImmediate(() => commitAll(queued.splice(0)));
    });
}
