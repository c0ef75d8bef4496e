import { messageOf } from '../../src/gate/errors.ts';
import type { Log } from '../../src/gate/log.ts';
import { DEADLINE_LANE, type Work } from '../../src/gate/review/due-work.ts';
import { RETRY_DELAY, type RunWork } from '../../src/gate/store.ts';
import { waitForRunningJobs } from '../workers.ts';
import type { Connection } from './connection.ts';
import { openLane } from './lane.ts';
import { handedOverAt } from './scripts.ts';

const SWEEP_INTERVAL = 1000;
/** Finished jobs are collected for this long, then reported in one sweep. */
const RELEASE_DELAY = 20;
const BATCH = 500;

export interface Queues {
  /** Sweeps now. */
  wake(): void;
  /** Whether this work goes to BullMQ with its write, rather than at the next sweep. */
  takesAtOnce(work: Work, now: number): boolean;
  add(reviewId: string, work: Work): void;
  stop(): Promise<void>;
}

/** Moves due work from the outbox into one BullMQ queue per lane, and runs the workers. */
export function startQueues(connection: Connection, names: string[], run: RunWork, log: Log): Queues {
  const report = (error: unknown): void => {
    if (!stopped) log.warn({ cause: messageOf(error) }, 'queue fault');
  };
  let timer: NodeJS.Timeout | undefined;
  let releasing: NodeJS.Timeout | undefined;
  const finished: { lane: string; job: string; again: string }[] = [];
  let sweeping = false;
  let wokenMeanwhile = false;
  let stopped = false;

  async function sweep(): Promise<number> {
    const now = Date.now();
    const taken = await connection.script<[jobs: string[], next: string][]>(
      'take',
      now,
      handedOverAt(now),
      BATCH,
      JSON.stringify(finished.splice(0)),
      ...names,
    );
    await Promise.all(taken.map(async ([jobs], index) => jobs.length > 0 && lanes[index]?.addAll(jobs)));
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

  function runJob(jobId: string): Promise<number | undefined> {
    const split = jobId.lastIndexOf('_');
    const [name, review] = [jobId.slice(0, split), jobId.slice(split + 1)];
    return run(review, name).catch((error: unknown) => {
      log.error({ review, job: name, cause: messageOf(error) }, 'job failed');
      return Date.now() + RETRY_DELAY;
    });
  }

  /** Work that became due again while its job was finishing is picked up by the next sweep. */
  function release(lane: string, job: string, again?: number): void {
    finished.push({ lane, job, again: String(Math.ceil(again ?? 0)) });
    releasing ??= setTimeout(() => {
      releasing = undefined;
      if (finished.length > 0) wake();
    }, RELEASE_DELAY);
  }

  const working = connection.waitingClient();
  const lanes = names.map((name) =>
    openLane(name, {
      prefix: `${connection.prefix}bull`,
      skipVersionCheck: !connection.hasInfo,
      clients: { adding: connection.client, working },
      run: runJob,
      onFinished: (job, again) => release(name, job, again),
      onError: report,
    }),
  );
  wake();

  return {
    wake,
    // Deadlines always go through the sweep, which keeps a new time that was written while the job ran.
    takesAtOnce: ({ lane, at }, now) =>
      !stopped &&
      connection.client.status === 'ready' &&
      at <= now &&
      lane !== DEADLINE_LANE &&
      names.includes(lane),

    add(reviewId, { lane, name }) {
      const jobId = `${name}_${reviewId}`;
      lanes[names.indexOf(lane)]?.add(jobId).catch((error: unknown) => {
        report(error);
        release(lane, jobId);
      });
    },

    async stop() {
      stopped = true;
      clearTimeout(timer);
      // A graceful pause waits for Redis, which may be down.
      if (working.status === 'ready')
        await waitForRunningJobs(Promise.all(lanes.map((lane) => lane.pause())));
      await waitForRunningJobs(Promise.all(lanes.map((lane) => lane.close())));
      working.disconnect();
    },
  };
}
