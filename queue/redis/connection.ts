import { once } from 'node:events';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { GateError, messageOf, StoreUnavailableError } from '../../src/gate/errors.ts';
import { SCRIPTS } from './scripts.ts';
import { batchCommands } from './together.ts';

const CONNECT_TIMEOUT = 3000;
const COMMAND_TIMEOUT = 5000;

export type Client = Redis | Cluster;

export interface Connection {
  /** Host and port, without credentials. */
  where: string;
  /** The start of every key. It holds the hash tag. */
  prefix: string;
  /** Fails within seconds when Redis is down. */
  use<T>(act: (client: Client) => Promise<T>): Promise<T>;
  script<T>(name: keyof typeof SCRIPTS, ...args: (string | number | Buffer)[]): Promise<T>;
  client: Client;
  /** Another client, which waits for Redis for as long as it takes. It is closed with the connection. */
  waitingClient(): Client;
  close(): void;
}

export async function connect(url: string, namespace: string): Promise<Connection> {
  const { host } = new URL(url);
  const clients = new Set<Client>();
  const retry = (attempt: number): number | null => (closed ? null : Math.min(attempt * 100, 1000));
  let lastError: unknown;
  let clustered: RedisOptions | undefined;
  let closed = false;

  function create(waits: boolean): Client {
    const options = waits ? { maxRetriesPerRequest: null } : { commandTimeout: COMMAND_TIMEOUT };
    const { host: seed, port, username, password, tls } = clustered ?? {};
    const client = clustered
      ? new Cluster([{ host: seed, port }], {
          enableOfflineQueue: waits,
          clusterRetryStrategy: retry,
          redisOptions: { ...options, username, password, ...(tls && { tls }) },
        })
      : new Redis(url, {
          ...options,
          enableOfflineQueue: waits,
          retryStrategy: retry,
          connectTimeout: CONNECT_TIMEOUT,
          disconnectTimeout: 100,
        });
    if (client instanceof Redis) batchCommands(client);
    return track(client);
  }

  /** Tracks BullMQ's duplicates of a client too, which it leaves reconnecting for ever if closed during an outage. */
  function track(client: Client): Client {
    const duplicate = client.duplicate.bind(client) as (...args: unknown[]) => Client;
    clients.add(client);
    const report = (error: unknown): unknown => (lastError = error);
    return Object.assign(client.on('error', report), {
      duplicate: (...args: unknown[]) => track(duplicate(...args)),
    }) as Client;
  }

  let client = create(false);
  let becomingReady: Promise<unknown> | undefined;

  async function ready(): Promise<void> {
    const signal = AbortSignal.timeout(CONNECT_TIMEOUT);
    // `once` rejects on each failed connection attempt. Keep waiting, since Redis may just be restarting.
    while (client.status !== 'ready' && !signal.aborted && !closed)
      await once(client, 'ready', { signal }).catch(() => {});
    if (client.status !== 'ready') throw lastError ?? new Error('it did not answer');
  }

  async function use<T>(act: (client: Client) => Promise<T>): Promise<T> {
    if (closed) throw new StoreUnavailableError('The gate has been closed.');
    try {
      if (client.status !== 'ready')
        await (becomingReady ??= ready().finally(() => (becomingReady = undefined)));
      return await act(client);
    } catch (error) {
      if (error instanceof GateError) throw error;
      const cause = messageOf(error instanceof AggregateError ? error.errors[0] : error).replace(/\.$/, '');
      // No `cause`: ioredis attaches the command's arguments to its error, and they hold review content.
      throw new StoreUnavailableError(
        `Redis at ${host} cannot be used: ${cause}. Check that it runs, and REDIS_URL.`,
      );
    }
  }

  function close(): void {
    closed = true;
    for (const each of clients) each.disconnect();
  }

  try {
    const info = await use((first) => first.info('cluster').catch(() => ''));
    if (info.includes('cluster_enabled:1')) {
      clustered = (client as Redis).options;
      client.disconnect();
      client = create(false);
    }
  } catch (error) {
    close();
    throw error;
  }

  for (const [name, lua] of Object.entries(SCRIPTS))
    client.defineCommand(`gate_${name}`, { lua, numberOfKeys: 1 });
  const prefix = `{${namespace}}:`;
  const scripts = client as unknown as Record<
    `gate_${keyof typeof SCRIPTS}`,
    (...args: unknown[]) => Promise<unknown>
  >;
  return {
    where: host,
    prefix,
    use,
    script: <T>(name: keyof typeof SCRIPTS, ...args: unknown[]) =>
      use(() => scripts[`gate_${name}`](prefix, ...args) as Promise<T>),
    client,
    waitingClient: () => create(true),
    close,
  };
}
