import { DelayedError, Queue, Worker, type Job } from 'bullmq';
import { messageOf } from '../../src/gate/errors.ts';
import type { Log } from '../../src/gate/log.ts';
import { DEADLINE_LANE } from '../../src/gate/review/due-work.ts';
import type { RunWork } from '../../src/gate/store.ts';
import { CONCURRENCY, LOCK_DURATION, RETRY_DELAY, withGrace } from '../workers.ts';
import type { Connection } from './connection.ts';

const SWEEP_INTERVAL = 1000;
/** Under load a sweep comes sooner than this, and finished jobs ride along with it. */
const RELEASE_DELAY = 20;
const BATCH = 500;
/** A job that BullMQ has lost is handed to it again after this long. */
const REQUEUE_AFTER = 10_000;
/** Longer waits go back to the outbox, where they cost less memory and a write can still move them. */
const LONGEST_DELAY = 60_000;

/** Sweeps due work from the outbox into one BullMQ queue a lane, and works those queues. */
export function startQueues(
  connection: Connection,
  lanes: string[],
  run: RunWork,
  log: Log,
): { wake(): void; stop(): Promise<void> } {
  const prefix = `${connection.prefix}bull`;
  const report = (error: unknown): void => {
    if (!stopped) log.warn({ cause: messageOf(error) }, 'queue fault');
  };
  let timer: NodeJS.Timeout | undefined;
  let releasing: NodeJS.Timeout | undefined;
  const finished: { lane: string; job: string | undefined; again: string }[] = [];
  let sweeping = false;
  let wokenMeanwhile = false;
  let stopped = false;

  const queues = lanes.map((lane) =>
    new Queue(lane, {
      connection: connection.client,
      prefix,
      skipWaitingForReady: true,
      streams: { events: { maxLen: 100 } },
    }).on('error', report),
  );

  async function sweep(): Promise<number> {
    const now = Date.now();
    const taken = await connection.script<[jobs: string[], next: string][]>(
      'take',
      now,
      now + REQUEUE_AFTER,
      BATCH,
      JSON.stringify(finished.splice(0)),
      ...lanes,
    );
    await Promise.all(
      taken.map(async ([jobs], index) => {
        // The id keeps a job from running beside itself, and removing it frees the id for the next time.
        const bulk = jobs.map((jobId) => ({
          name: 'work',
          data: {},
          opts: { jobId, removeOnComplete: true, removeOnFail: true },
        }));
        if (bulk.length > 0) await queues[index]?.addBulk(bulk);
      }),
    );
    return Math.min(...taken.map(([, next]) => (next === '' ? Infinity : Number(next))));
  }

  function wake(): void {
    if (stopped) return;
    wokenMeanwhile = sweeping;
    if (sweeping) return;
    sweeping = true;
    clearTimeout(timer);
    void sweep()
      .catch((error: unknown) => {
        report(error);
        return Infinity;
      })
      .then((next) => {
        sweeping = false;
        if (wokenMeanwhile) wake();
        else if (!stopped) timer = setTimeout(wake, Math.max(Math.min(next - Date.now(), SWEEP_INTERVAL), 1));
      });
  }

  async function perform(lane: string, job: Job, token: string | undefined): Promise<number | undefined> {
    const jobId = job.id ?? '';
    const split = jobId.lastIndexOf('_');
    const [name, review] = [jobId.slice(0, split), jobId.slice(split + 1)];
    const again = await run(review, name).catch((error: unknown) => {
      log.error({ review, job: name, cause: messageOf(error) }, 'job failed');
      return Date.now() + RETRY_DELAY;
    });
    // A delayed job swallows a second add of its id, so a deadline, which may move forward, never waits in BullMQ.
    if (again === undefined || lane === DEADLINE_LANE || again - Date.now() > LONGEST_DELAY) return again;
    await job.moveToDelayed(again, token);
    throw new DelayedError();
  }

  /** Runs once the job's id is free. Work that came up again while the job was finishing is due at the next sweep. */
  function release(lane: string, job: Job, again: number | undefined): void {
    finished.push({ lane, job: job.id, again: String(Math.ceil(again ?? 0)) });
    releasing ??= setTimeout(() => {
      releasing = undefined;
      if (finished.length > 0) wake();
    }, RELEASE_DELAY);
  }

  const shared = connection.patientClient();
  const workers = lanes.map((lane) =>
    new Worker<object, number | undefined>(lane, (job, token) => perform(lane, job, token), {
      connection: shared,
      prefix,
      concurrency: CONCURRENCY,
      lockDuration: LOCK_DURATION,
      stalledInterval: 1000,
      // A stall means a dead worker, never a bad job.
      maxStalledCount: 1_000_000,
      runRetryDelay: RETRY_DELAY,
    })
      .on('completed', (job, again) => release(lane, job, again ?? undefined))
      .on('error', report),
  );
  wake();

  return {
    wake,
    async stop() {
      stopped = true;
      clearTimeout(timer);
      // Closing gently waits for Redis, which may be down.
      if (shared.status === 'ready')
        await withGrace(Promise.allSettled(workers.map((worker) => worker.pause())));
      await withGrace(
        Promise.allSettled([
          ...workers.map((worker) => worker.close(true)),
          ...queues.map((queue) => queue.close()),
        ]),
      );
      shared.disconnect();
    },
  };
}
