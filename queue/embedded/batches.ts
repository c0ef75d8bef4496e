import { isLocked, PATIENCE, type Database } from './database.ts';

/** Runs `act` inside a transaction, perhaps more than once, so it must do nothing but use the database. */
type Batched = <T>(act: () => T) => Promise<T>;

/**
 * How an open store uses its database. The driver blocks the process, and Node accepts one connection in each turn of
 * its event loop. So a turn takes each lock once, syncs once, and leaves what is locked out for the next turn.
 */
export interface Batches {
  read: Batched;
  /** Resolves once the write is on disk. */
  write: Batched;
  /** Resolves once all that has been asked so far is done or has failed. */
  settled(): Promise<unknown>;
}

interface Queued {
  act(): unknown;
  resolve(value: never): void;
  reject(error: unknown): void;
  givesUpAt: number;
}

function batching(transaction: Database['transaction'], unsettled: Set<Promise<unknown>>): Batched {
  const queued: Queued[] = [];

  function enqueue(one: Queued): void {
    if (queued.push(one) === 1) setImmediate(() => runAll(queued.splice(0)));
  }

  function runAll(batch: Queued[]): void {
    const startedAt = performance.now();
    try {
      const results = transaction(() => batch.map(({ act }) => act()));
      for (const [index, { resolve }] of batch.entries()) resolve(results[index] as never);
    } catch (error) {
      const locked = isLocked(error);
      for (const one of batch) {
        if (locked && startedAt < one.givesUpAt) enqueue(one);
        // One bad act must not fail its neighbours.
        else if (!locked && batch.length > 1) runAll([one]);
        else one.reject(error);
      }
    }
  }

  return <T>(act: () => T) => {
    const result = new Promise<T>((resolve, reject) =>
      enqueue({ act, resolve, reject, givesUpAt: performance.now() + PATIENCE }),
    );
    const forget = (): boolean => unsettled.delete(result);
    unsettled.add(result);
    result.then(forget, forget);
    return result;
  };
}

export function createBatches(database: Database): Batches {
  const unsettled = new Set<Promise<unknown>>();
  return {
    read: batching(database.snapshot, unsettled),
    write: batching(database.transaction, unsettled),
    settled: () => Promise.allSettled(unsettled),
  };
}
