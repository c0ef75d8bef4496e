import { randomUUID } from 'node:crypto';
import { DelayedError, Queue, Worker, type Job, type JobsOptions } from 'bullmq';
import { DEADLINE_LANE } from '../../src/gate/review/due-work.ts';
import { LOCK_DURATION, RETRY_DELAY } from '../../src/gate/store.ts';
import { CONCURRENCY } from '../workers.ts';
import type { Client } from './connection.ts';

/** Longer waits go back to the outbox, where they cost less memory and a write can still move them. */
const LONGEST_DELAY = 60_000;

interface Lane {
  addAll(jobIds: string[]): Promise<unknown>;
  /** Adds a job, then fetches and runs one without waiting for the worker's loop. */
  add(jobId: string): Promise<void>;
  /** Takes no more jobs, and resolves when those under way are done. */
  pause(): Promise<unknown>;
  close(): Promise<unknown>;
}

interface LaneSetting {
  prefix: string;
  /** BullMQ's version check is an INFO, which it would retry without a pause. */
  skipVersionCheck: boolean;
  /** Adding fails at once when Redis is down. Working waits for it. */
  clients: { adding: Client; working: Client };
  /** Resolves to a time when the job wants to be run again. */
  run(jobId: string): Promise<number | undefined>;
  /** Called once the job's id can be added again. */
  onFinished(jobId: string, again: number | undefined): void;
  onError(error: unknown): void;
}

// The id stops a job from running twice at once. Removing the finished job frees the id.
const optionsOf = (jobId: string): JobsOptions => ({ jobId, removeOnComplete: true, removeOnFail: true });

export function openLane(
  name: string,
  { prefix, skipVersionCheck, clients, run, onFinished, onError }: LaneSetting,
): Lane {
  const queue = new Queue(name, {
    connection: clients.adding,
    prefix,
    skipVersionCheck,
    skipWaitingForReady: true,
    streams: { events: { maxLen: 100 } },
  }).on('error', onError);

  const worker = new Worker<object, number | undefined>(name, perform, {
    connection: clients.working,
    prefix,
    skipVersionCheck,
    concurrency: CONCURRENCY,
    lockDuration: LOCK_DURATION,
    stalledInterval: 1000,
    // A stall means a dead worker, never a bad job.
    maxStalledCount: 1_000_000,
    runRetryDelay: RETRY_DELAY,
  })
    .on('completed', (job, again) => onFinished(job.id ?? '', again ?? undefined))
    .on('error', onError);
  const extraJobs = new Set<Promise<void>>();

  async function perform(job: Job, token: string | undefined): Promise<number | undefined> {
    const again = await run(job.id ?? '');
    // BullMQ ignores an add while that id is delayed, so a deadline, which may move earlier, is never delayed there.
    if (again === undefined || name === DEADLINE_LANE || again - Date.now() > LONGEST_DELAY) return again;
    await job.moveToDelayed(again, token);
    throw new DelayedError();
  }

  async function workOne(): Promise<void> {
    const token = randomUUID();
    const job: Job<object, number | undefined> | undefined = await worker.getNextJob(token, { block: false });
    if (job) await worker.processJob(job, token, () => false);
  }

  /** The worker's own loop fetches one job per fsync of Redis, and starts none until it has fetched them all. */
  function startExtraJob(): void {
    if (extraJobs.size >= CONCURRENCY) return;
    const working: Promise<void> = workOne()
      .catch(onError)
      .finally(() => extraJobs.delete(working));
    extraJobs.add(working);
  }

  return {
    addAll: (jobIds) => queue.addBulk(jobIds.map((id) => ({ name: 'work', data: {}, opts: optionsOf(id) }))),
    add: (jobId) => queue.add('work', {}, optionsOf(jobId)).then(startExtraJob),
    pause: () => Promise.allSettled([worker.pause(), ...extraJobs]),
    close: () => Promise.allSettled([worker.close(true), queue.close()]),
  };
}
