import { createRedisBackendFactory, Queue, RedisConnection, Worker } from 'bullmq';
import { RETRY_DELAY } from '../../src/gate/store.ts';
import { SHARE } from '../lines.ts';
import type { Client } from './connection.ts';

/** Enough for this many lines to use their whole share at once. Any more take turns. */
const BUSY_LINES = 16;
const CONCURRENCY = BUSY_LINES * SHARE;

/** Names an entry of the outbox. */
export interface Ticket {
  line: string;
  job: string;
}

interface Lane {
  /** Adds none while the workers are far behind: a sweep replaces late tickets too, and the copies would pile up. */
  add(tickets: Ticket[]): Promise<void>;
  /** Takes no more tickets. */
  pause(): Promise<unknown>;
  close(): Promise<unknown>;
}

interface LaneSetting {
  prefix: string;
  /** BullMQ's version check is an INFO, which it would retry without a pause. */
  skipVersionCheck: boolean;
  /** Adding fails at once when Redis is down. Working waits for it. */
  clients: { adding: Client; working: Client };
  /** Is given the worker's own blocking client, which BullMQ leaves reconnecting for ever if closed during an outage. */
  adopt(client: Client): void;
  run(ticket: Ticket): Promise<void>;
  onError(error: unknown): void;
}

/**
 * A BullMQ queue and its worker. The outbox's lease decides whether a ticket's job runs, and a sweep replaces a lost
 * ticket, so a ticket may be lost, stall or come twice.
 */
export function openLane(
  name: string,
  { prefix, skipVersionCheck, clients, adopt, run, onError }: LaneSetting,
): Lane {
  const queue = new Queue<Ticket>(name, {
    connection: clients.adding,
    prefix,
    skipVersionCheck,
    skipWaitingForReady: true,
    streams: { events: { maxLen: 100 } },
    defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
  }).on('error', onError);

  class AdoptedConnection extends RedisConnection {
    constructor(...[client, options]: ConstructorParameters<typeof RedisConnection>) {
      super(client, options);
      if (options?.blocking) adopt(client as Client);
    }
  }

  // The release before left jobs without data. Their work is still in the outbox.
  const worker = new Worker<Ticket>(
    name,
    async ({ data }) => data.job && run(data).catch(onError),
    {
      connection: clients.working,
      prefix,
      skipVersionCheck,
      concurrency: CONCURRENCY,
      // A new ticket wakes the worker, and the sweep replaces a stalled one, so BullMQ's own polls can be rare.
      drainDelay: 30,
      stalledInterval: 300_000,
      runRetryDelay: RETRY_DELAY,
    },
    createRedisBackendFactory({ Connection: AdoptedConnection }),
  ).on('error', onError);

  return {
    async add(tickets) {
      if ((await queue.getWaitingCount()) < CONCURRENCY)
        await queue.addBulk(tickets.map((data) => ({ name: 'work', data })));
    },
    pause: () => worker.pause(true),
    close: () => Promise.allSettled([worker.close(true), queue.close()]),
  };
}
