import type { EventEmitter } from 'node:events';
import { StoreUnavailableError } from '../../src/gate/errors.ts';
import type { Store } from '../../src/gate/store.ts';
import { counted } from '../../src/gate/text/format.ts';
import type { Connection } from './connection.ts';
import { MARK } from './scripts.ts';

/** WAIT blocks the connection, so two in a row must stay well under the timeout of a command. */
const WAIT_LIMIT = 1500;

/** Gives a function that resolves once the replicas hold all that the primary held when it was called. */
function createConfirmation(connection: Connection): () => Promise<void> {
  const { where, prefix, waitReplicas: wanted } = connection;
  let disconnects = 0;
  for (const event of ['close', '-node']) (connection.client as EventEmitter).on(event, () => disconnects++);
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<number> | undefined;

  // WAIT covers only the connection's own writes, so one goes before it. That also routes it within a Cluster.
  const countReplicas = (): Promise<number> =>
    connection.use(async (client) => {
      const replies = await client.pipeline().eval(MARK, 1, prefix).wait(wanted, WAIT_LIMIT).exec();
      for (const [error] of replies ?? []) if (error) throw error;
      return Number(replies?.[1]?.[1]);
    });

  return async () => {
    const before = disconnects;
    // Calls that arrive during one WAIT share the next.
    running = next ??= running
      .catch(() => {})
      .then(() => {
        next = undefined;
        return countReplicas();
      });
    const found = await next;
    // After a reconnect, the answer may be from a new primary that never saw the write.
    if (disconnects !== before)
      throw new StoreUnavailableError(
        `Redis at ${where} cannot be used: the connection broke before its replicas confirmed. Try again.`,
      );
    if (found >= wanted) return;
    // An old primary that has not heard of the failover still takes writes, and has no replicas.
    connection.reconnect();
    throw new StoreUnavailableError(
      `Redis at ${where} cannot be used: ${counted(found, 'replica')} confirmed, and waitReplicas is ${wanted}. Bring a replica back, or lower waitReplicas in REDIS_URL.`,
    );
  };
}

/**
 * Answers only with what a failover cannot undo. Reads of reviews wait too: otherwise an agent, or the retry of an
 * unconfirmed write, would be told of a decision that only the primary holds.
 */
export function waitForReplicas(store: Store, connection: Connection): Store {
  const confirm = createConfirmation(connection);
  const confirmed =
    <Args extends unknown[], Result>(method: (...args: Args) => Promise<Result>) =>
    async (...args: Args): Promise<Result> => {
      const result = await method(...args);
      await confirm();
      return result;
    };
  const { records } = store;
  return {
    ...store,
    write: confirmed(store.write),
    read: confirmed(store.read),
    findByKey: confirmed(store.findByKey),
    page: confirmed(store.page),
    entries: confirmed(store.entries),
    // A job reads its review afresh, because the one just written is unconfirmed, and a card would show it.
    work: (lanes, run) =>
      store.work(lanes, (id, name, options) => run(id, name, { ...options, known: undefined })),
    checkWritable: confirmed(store.checkWritable),
    records: { ...records, put: confirmed(records.put), delete: confirmed(records.delete) },
  };
}
