import type { EventEmitter } from 'node:events';
import { damagedReview } from '../../src/gate/damage.ts';
import { InvalidConfigError } from '../../src/gate/errors.ts';
import type { Log } from '../../src/gate/log.ts';
import { FORMAT, type ReviewState } from '../../src/gate/review/state.ts';
import { checkFormat } from '../../src/gate/review/upgrade.ts';
import type { Store } from '../../src/gate/store.ts';
import { pagesOf, parseEntry, parseState } from '../parse-stored.ts';
import { explainFailure } from './advice.ts';
import { batchReads } from './batch-reads.ts';
import { redisBlobs } from './blobs.ts';
import { compactRedis } from './compact.ts';
import { connect, type Client, type Connection } from './connection.ts';
import { checkRedis, checkSetUp, checkWritable } from './health.ts';
import { purgeReview } from './purge.ts';
import type { Queues } from './queues.ts';
import { redisRecords } from './records.ts';
import { waitForReplicas } from './replicas.ts';
import { redisWaiting } from './waiting.ts';
import { removeReview, writeChanges } from './write.ts';
import { wrongTypeAs } from './wrong-type.ts';

const RESUBSCRIBE_AFTER = 5000;

type ChangeListener = Parameters<Store['watch']>[0];

async function readFormat(connection: Connection, log: Log): Promise<number> {
  for (const { status, detail } of await checkSetUp(connection)) {
    if (status === 'fail') throw new InvalidConfigError(`REDIS_URL: ${detail}`);
    if (status === 'warn') log.warn({}, detail);
  }
  const key = `${connection.prefix}format`;
  // Only read, so that a store that is full or a replica still opens. The first write of a review sets it.
  const format = await connection.use((client) => client.get(key));
  if (format === null) return 0;
  checkFormat(Number(format), `The store in Redis at ${connection.where}`);
  return Number(format);
}

/** Redis or Valkey, alone or in a Cluster, with BullMQ running the outbox. */
export async function openRedisStore(url: string, namespace: string, log: Log): Promise<Store> {
  const connection = await connect(url, namespace);
  const { prefix } = connection;
  let format = await readFormat(connection, log).catch((error: unknown) => {
    connection.close();
    throw error;
  });

  // Redis may have come back empty.
  (connection.client as EventEmitter).on('close', () => (format = 0));

  const listeners = new Set<ChangeListener>();
  const running = new Set<Queues>();
  let subscribed = false;

  // A state is stored as `version:json`, so that a script can check the version without parsing.
  const jsonOf = (stored: string): string =>
    /^\d+:/.test(stored) ? stored.slice(stored.indexOf(':') + 1) : '';

  const get = batchReads((keys) => connection.use((client) => client.mget(keys)));

  async function read(id: string): Promise<ReviewState | undefined> {
    const stored = await get(`${prefix}r:${id}`);
    return stored === null ? undefined : parseState(id, jsonOf(stored));
  }

  const readPart = <T>(id: string, act: (client: Client) => Promise<T>): Promise<T> =>
    connection.use((client) => wrongTypeAs(act(client), () => damagedReview(id)));

  /** Not awaited: on each (re)subscription, listeners are told that they may have missed changes. */
  function subscribe(): void {
    if (subscribed) return;
    subscribed = true;
    const subscriber = connection.waitingClient();
    const notify = (change?: { id: string; ended: boolean }, due = true): void => {
      for (const listener of listeners) listener(change);
      for (const queues of running) {
        if (due) queues.wake();
        else queues.wakeSoon();
      }
    };
    let retry: NodeJS.Timeout | undefined;
    function resubscribe(isRetry = false): void {
      clearTimeout(retry);
      subscriber.subscribe(`${prefix}changes`).then(
        () => notify(),
        (error: Error) => {
          // A lost connection subscribes again once it is back, but a refusal leaves it open.
          if (error.name !== 'ReplyError') return;
          if (!isRetry)
            log.warn({ cause: explainFailure(connection, error) }, 'changes will be noticed late');
          retry = setTimeout(resubscribe, RESUBSCRIBE_AFTER, true).unref();
        },
      );
    }
    subscriber.on('ready', () => resubscribe());
    subscriber.on('message', (_channel: string, notice: string) => {
      const [id = '', ...flags] = notice.split(' ');
      notify({ id, ended: flags.includes('ended') }, flags.includes('due'));
    });
  }

  /** Called only before a write, so that the release before can still open a store that was merely read. */
  async function raiseFormat(): Promise<void> {
    if (format < FORMAT)
      checkFormat(
        await connection.script<number>('raiseFormat', FORMAT),
        `The store in Redis at ${connection.where}`,
      );
    format = FORMAT;
  }

  async function stop(queues: Queues): Promise<void> {
    if (running.delete(queues)) await queues.stop();
  }

  const store: Store = {
    description: `Redis at ${connection.where} with BullMQ, namespace ${namespace}`,

    async write(changes) {
      await raiseFormat();
      return writeChanges(connection, changes, [...running][0]);
    },
    read,

    async findByKey(key) {
      const id = await connection.use((client) => client.hget(`${prefix}keys`, key));
      return id === null ? undefined : read(id);
    },

    page: pagesOf(
      (index, { cursor, limit, ascending }) =>
        connection.use(async (client) => {
          const key = `${prefix}i:${index}`;
          const ids = await (ascending
            ? client.zrangebylex(key, cursor ? `(${cursor}` : '-', '+', 'LIMIT', 0, limit)
            : client.zrevrangebylex(key, cursor ? `(${cursor}` : '+', '-', 'LIMIT', 0, limit));
          const stored = ids.length === 0 ? [] : await client.mget(ids.map((id) => `${prefix}r:${id}`));
          // A state that is gone although the index still lists it is damaged, rather than just removed.
          const isListed = async (id: string): Promise<boolean> => (await client.zscore(key, id)) !== null;
          return Promise.all(
            ids.map(async (id, place) => {
              const one = stored[place] ?? ((await isListed(id)) ? '' : undefined);
              return { id, json: one && jsonOf(one) };
            }),
          );
        }),
      log,
    ),

    count: (index) => connection.use((client) => client.zcard(`${prefix}i:${index}`)),

    waiting: redisWaiting(connection, { read, raiseFormat, page: (...query) => store.page(...query) }),

    entries: async (id) =>
      (await readPart(id, (client) => client.lrange(`${prefix}a:${id}`, 0, -1))).map((entry) =>
        parseEntry(id, entry),
      ),

    ...redisBlobs(connection, readPart),

    remove: (state) => removeReview(connection, state),
    purge: (id) => purgeReview(connection, id),
    compact: () => compactRedis(connection),

    async watch(listener) {
      listeners.add(listener);
      subscribe();
      return () => void listeners.delete(listener);
    },

    records: redisRecords(connection),
    lease: async (name, holder, ttl) =>
      (await connection.script<number>('lease', name, holder, Math.ceil(ttl))) === 1,

    async work(lanes, run) {
      const { startQueues } = await import('./queues.ts');
      const queues = await connection.use(async () => startQueues(connection, lanes, run, log));
      running.add(queues);
      subscribe();
      return () => stop(queues);
    },

    format: async () => Number(await connection.use((client) => client.get(`${prefix}format`))),
    check: () => checkRedis(connection),
    checkWritable: () => checkWritable(connection),

    async close() {
      await Promise.all([...running].map(stop));
      connection.close();
    },
  };
  return connection.waitReplicas > 0 ? waitForReplicas(store, connection) : store;
}
