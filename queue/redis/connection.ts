import { once } from 'node:events';
import { Redis, type Cluster } from 'ioredis';
import { GateError, InvalidConfigError, messageOf, StoreUnavailableError } from '../../src/gate/errors.ts';
import { readAddress } from './address.ts';
import { explainFailure } from './advice.ts';
import { joinCluster, type CreateCluster } from './cluster.ts';
import { SCRIPTS } from './scripts.ts';

const CONNECT_TIMEOUT = 3000;
const COMMAND_TIMEOUT = 5000;
/** What a primary says once a failover has made it a replica. The command had no effect. */
const DEMOTED = /READONLY|UNBLOCKED/;
/** An address that stays on a replica would otherwise be connected to without a pause. */
const REPLICA_PAUSE = 2000;
/** A command that came while the client was reconnecting, and so was never sent. */
const UNSENT = /Stream isn't writeable/;
/** A command whose connection closed before its reply. If it was a write and ran, a second run finds a conflict. */
const UNANSWERED = /aborted due to connection close/;

export type Client = Redis | Cluster;

/** With `Buffer` after its name, a script's answer is left as bytes. */
type ScriptName = `${keyof typeof SCRIPTS}${'' | 'Buffer'}`;

export interface Connection {
  /** Host and port, without credentials. */
  where: string;
  /** The start of every key. It holds the hash tag. */
  prefix: string;
  /** How many replicas must hold a write before it is acknowledged. */
  waitReplicas: number;
  /** Whether the user may run INFO. */
  hasInfo: boolean;
  /** Fails within seconds when Redis is down. */
  use<T>(act: (client: Client) => Promise<T>): Promise<T>;
  script<T>(name: ScriptName, ...args: (string | number | Buffer)[]): Promise<T>;
  client: Client;
  /** Another client, which waits for Redis for as long as it takes. It is closed with the connection. */
  waitingClient(): Client;
  /** Takes in a client that was made elsewhere, to be reconnected and closed with the rest. */
  adopt(this: void, client: Client): void;
  /** Has every client find its server afresh, since the address or the Cluster may now lead to another. */
  reconnect(): void;
  close(): void;
}

/** A client that has been told to reconnect stays `ready` until its socket has closed. */
const isOpen = (client: Redis): boolean => client.status === 'ready' && client.stream.writable;

/** A server that accepts a connection and then goes silent would hold a waiting client for ever. */
function limitHandshake(client: Redis): void {
  client.on('connect', () => {
    const { stream } = client;
    setTimeout(() => client.status === 'connect' && stream.destroy(), COMMAND_TIMEOUT).unref();
  });
}

/**
 * ioredis hears only a socket's first error. A TLS socket that is closed in its handshake can raise two, a wrong
 * certificate and the server's alert, and the second would end the process.
 */
function ignoreLaterErrors(client: Redis): void {
  // The socket is made just after this event.
  client.on('connecting', () => setImmediate(() => client.stream?.on('error', () => {})));
}

/** Tells a command that Redis refused from one that never reached it. */
function ifRefused(error: Error): undefined {
  if (error.name !== 'ReplyError') throw error;
}

export async function connect(redisUrl: string, namespace: string): Promise<Connection> {
  const { where, url, options: given, waitReplicas } = readAddress(redisUrl);
  const prefix = `{${namespace}}:`;
  const clients = new Set<Client>();
  const retry = (attempt: number): number | null => (closed ? null : Math.min(attempt * 100, 1000));
  let lastError: unknown;
  let createCluster: CreateCluster | undefined;
  let hasInfo = false;
  let closed = false;
  let stayUntil = 0;

  function create(waits: boolean): Client {
    const options = {
      // ioredis would also resend commands that have timed out, at every reconnect, and so keep a slow Redis slow.
      ...(waits
        ? { maxRetriesPerRequest: null }
        : { commandTimeout: COMMAND_TIMEOUT, autoResendUnfulfilledCommands: false }),
      // The ready check is an INFO.
      enableReadyCheck: hasInfo,
    };
    const client = createCluster
      ? createCluster({ waits, retry, nodeOptions: options })
      : new Redis(url, {
          ...given,
          ...options,
          enableOfflineQueue: waits,
          retryStrategy: retry,
          sentinelRetryStrategy: retry,
          reconnectOnError({ message }) {
            if (DEMOTED.test(message)) leaveReplica();
            return false;
          },
          connectTimeout: CONNECT_TIMEOUT,
          disconnectTimeout: 100,
        });
    return adopt(client);
  }

  function adopt(client: Client): Client {
    clients.add(client);
    if (client instanceof Redis) {
      limitHandshake(client);
      ignoreLaterErrors(client);
    } else client.on('+node', ignoreLaterErrors);
    client.on('error', (error: unknown) => (lastError = error));
    return client;
  }

  let client = create(false);
  let becomingReady: Promise<unknown> | undefined;

  const isReady = (): boolean => (client instanceof Redis ? isOpen(client) : client.status === 'ready');

  async function ready(): Promise<void> {
    const signal = AbortSignal.timeout(CONNECT_TIMEOUT);
    // `once` rejects on each failed connection attempt. Keep waiting, since Redis may just be restarting.
    while (!isReady() && !signal.aborted && !closed) await once(client, 'ready', { signal }).catch(() => {});
    if (!isReady()) throw lastError ?? new Error('it did not answer');
  }

  // All of them, because a subscriber sends nothing and so never learns of a failover by itself.
  function reconnectAll(): void {
    for (const each of clients) {
      if (each instanceof Redis) {
        if (isOpen(each)) each.disconnect(true);
      } else if (each.status === 'ready') each.refreshSlotsCache();
    }
  }

  function leaveReplica(): void {
    if (performance.now() < stayUntil) return;
    stayUntil = performance.now() + REPLICA_PAUSE;
    reconnectAll();
  }

  async function use<T>(act: (client: Client) => Promise<T>, mayRetry = true): Promise<T> {
    if (closed) throw new StoreUnavailableError('The gate has been closed.');
    try {
      if (!isReady()) await (becomingReady ??= ready().finally(() => (becomingReady = undefined)));
      return await act(client);
    } catch (error) {
      if (error instanceof GateError) throw error;
      if (/Command timed out/.test(messageOf(error))) reconnectAll();
      if (mayRetry && [DEMOTED, UNSENT, UNANSWERED].some((harmless) => harmless.test(messageOf(error))))
        return use(act, false);
      // No `cause`: ioredis attaches the command's arguments to its error, and they hold review content.
      throw new StoreUnavailableError(explainFailure({ where, prefix }, error));
    }
  }

  function close(): void {
    closed = true;
    for (const each of clients) each.disconnect();
  }

  try {
    const info = await use((first) => first.info().catch(ifRefused));
    if (/^(redis|server)_mode:sentinel/m.test(info ?? ''))
      throw new InvalidConfigError(
        `REDIS_URL: ${where} is a Sentinel. Name its primary as the host: redis://mymaster?sentinels=${where}`,
      );
    hasInfo = info !== undefined;
    const cluster = info ?? (await use((first) => first.cluster('INFO').catch(ifRefused)));
    if (/cluster_enabled:1|cluster_state:/.test(cluster ?? ''))
      createCluster = await use((first) => joinCluster(first as Redis));
    client.disconnect();
    clients.delete(client);
    client = create(false);
    // The others may be waiting on the Cluster's node that this one has just lost.
    client.on('-node', reconnectAll);
  } catch (error) {
    close();
    throw error;
  }

  for (const [name, lua] of Object.entries(SCRIPTS))
    client.defineCommand(`gate_${name}`, { lua, numberOfKeys: 1 });
  const scripts = client as unknown as Record<`gate_${ScriptName}`, (...args: unknown[]) => Promise<unknown>>;
  return {
    where,
    prefix,
    waitReplicas,
    hasInfo,
    use,
    script: <T>(name: ScriptName, ...args: unknown[]) =>
      use(() => scripts[`gate_${name}`](prefix, ...args) as Promise<T>),
    client,
    waitingClient: () => create(true),
    adopt,
    reconnect: reconnectAll,
    close,
  };
}
