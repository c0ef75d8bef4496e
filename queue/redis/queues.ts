import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { messageOf } from '../../src/gate/errors.ts';
import type { Log } from '../../src/gate/log.ts';
import { DEADLINE_LANE, type Work } from '../../src/gate/review/due-work.ts';
import type { RunWork } from '../../src/gate/store.ts';
import { withTimeout } from '../../src/gate/time/timeout.ts';
import { laneOf, retryLineOf } from '../lines.ts';
import { createWorkers, GRACE, jobKey, type Job } from '../workers.ts';
import type { Connection } from './connection.ts';
import { openLane, type Ticket } from './lane.ts';

/** How soon a sweep follows any write, or a sweep that failed. */
const SWEEP_SOON = 1000;
/** Otherwise a sweep comes when work is due. This only covers a lost notice, and some hosts bill each command. */
const IDLE_SWEEP = 30_000;
/** Finished jobs are collected for this long, then released in one sweep. */
const RELEASE_DELAY = 10;
/** Every lane meets a lasting fault at each try, so one cause is logged only this often. */
const REPORT_AGAIN = 30_000;

export interface Queues {
  /** Names this process in its leases. */
  holder: string;
  /** Sweeps now. */
  wake(): void;
  /** Sweeps within a second, to learn when the work of a write is due and when its lease runs out. */
  wakeSoon(): void;
  /** Whether the write of this work should lease it to this process, which spares it the trip through BullMQ. */
  wantsAtOnce(reviewId: string, work: Work, now: number): boolean;
  /** Runs a job that a write has leased. */
  start(job: Job): void;
  stop(): Promise<void>;
}

interface Release {
  job: Job;
  again: number;
  done(): void;
}

/** Runs the outbox: a sweep hands due work to one BullMQ queue per lane, and a worker of any process leases and runs it. */
export function startQueues(connection: Connection, names: string[], run: RunWork, log: Log): Queues {
  const holder = randomUUID();
  const releases: Release[] = [];
  let timer: NodeJS.Timeout | undefined;
  let releasing: NodeJS.Timeout | undefined;
  let sweepAt = Infinity;
  let sweeping = false;
  let wokenMeanwhile = false;
  let phase: 'working' | 'stopping' | 'stopped' = 'working';

  const reported = new LRUCache<string, true>({ max: 100, ttl: REPORT_AGAIN });
  const report = (error: unknown): void => {
    const cause = messageOf(error);
    if (phase !== 'working' || reported.has(cause)) return;
    reported.set(cause, true);
    log.warn({ cause }, 'queue fault');
  };

  const workers = createWorkers<Job>(
    {
      renew: (jobs) => connection.script('renew', holder, ...jobs.map(jobKey)),
      countStart: (job) =>
        connection.use((client) => client.hincrby(`${connection.prefix}starts`, jobKey(job), 1)),
      release,
    },
    run,
    log,
  );

  function release(job: Job, again: number): Promise<void> {
    releasing ??= setTimeout(() => {
      releasing = undefined;
      if (releases.length > 0) wake();
    }, RELEASE_DELAY);
    return new Promise((done) => releases.push({ job, again, done }));
  }

  /** Resolves to the time until the next sweep. Releases that do not reach Redis go with that one. */
  async function sweep(): Promise<number> {
    const shares = workers.reducedShares();
    const released = releases.map(({ job, again }) => ({
      job: jobKey(job),
      line: job.line,
      lane: laneOf(job.line),
      retryLine: retryLineOf(job.line),
      again: String(again),
    }));
    const lists = [released, phase === 'working' ? names : [], Object.fromEntries(shares)];
    const [wait, ...handed] = await connection.script<[number, ...string[]]>(
      'sweep',
      holder,
      Date.now(),
      ...lists.map((list) => JSON.stringify(list)),
    );
    for (const { done } of releases.splice(0, released.length)) done();
    await handOver(handed);
    return wait < 0 ? Infinity : wait;
  }

  async function handOver(linesAndJobs: string[]): Promise<unknown> {
    const tickets = linesAndJobs.flatMap((line, index) =>
      index % 2 === 0 ? [{ line, job: linesAndJobs[index + 1] as string }] : [],
    );
    return Promise.all(
      lanes.map(async (lane, index) => {
        const own = tickets.filter(({ line }) => laneOf(line) === names[index]);
        if (own.length > 0) await connection.use(() => lane.add(own));
      }),
    );
  }

  function wake(): void {
    if (phase === 'stopped') return;
    wokenMeanwhile = sweeping;
    if (sweeping) return;
    sweeping = true;
    sweepAt = Infinity;
    clearTimeout(timer);
    void sweep()
      .catch((error: unknown) => {
        report(error);
        return SWEEP_SOON;
      })
      .then((wait) => {
        sweeping = false;
        sweepAt = Math.min(sweepAt, Date.now() + Math.min(wait, IDLE_SWEEP));
        if (wokenMeanwhile) wake();
        else if (phase !== 'stopped') sleep();
      });
  }

  /** Looks at the clock every second, since it may jump, and `wakeSoon` may have moved the time. */
  function sleep(): void {
    const left = sweepAt - Date.now();
    const isDue = left <= 0 || left > IDLE_SWEEP;
    timer = setTimeout(isDue ? wake : sleep, isDue ? 0 : Math.min(left, SWEEP_SOON));
  }

  async function runTicket({ line, job: key }: Ticket): Promise<void> {
    const split = key.lastIndexOf('_');
    const job = { name: key.slice(0, split), id: key.slice(split + 1), line };
    if (workers.holds(job)) return;
    const crashes = await connection.script<number | null>('claim', holder, line, key);
    if (crashes !== null) await workers.start({ ...job, crashes });
  }

  const working = connection.waitingClient();
  const lanes = names.map((name) =>
    openLane(name, {
      prefix: `${connection.prefix}bull`,
      skipVersionCheck: !connection.hasInfo,
      clients: { adding: connection.client, working },
      adopt: connection.adopt,
      run: runTicket,
      onError: report,
    }),
  );
  wake();

  return {
    holder,
    wake,
    wakeSoon() {
      sweepAt = Math.min(sweepAt, Date.now() + SWEEP_SOON);
    },
    wantsAtOnce: (id, { name, lane, at }, now) =>
      phase === 'working' &&
      at <= now &&
      lane !== DEADLINE_LANE &&
      names.includes(lane) &&
      !workers.holds({ id, name }),
    start: (job) => void workers.start(job),

    async stop() {
      phase = 'stopping';
      for (const lane of lanes) lane.pause().catch(report);
      await workers.stop();
      phase = 'stopped';
      clearTimeout(timer);
      await withTimeout(GRACE, Promise.all(lanes.map((lane) => lane.close())));
      working.disconnect();
    },
  };
}
