import { createReserve } from '../src/gate/reserve.ts';
import { messageOf } from '../src/gate/errors.ts';
import type { Log } from '../src/gate/log.ts';
import type { ReviewState } from '../src/gate/review/state.ts';
import { LOCK_DURATION, MAX_CRASHES, RETRY_DELAY, type RunWork } from '../src/gate/store.ts';
import { withTimeout } from '../src/gate/time/timeout.ts';
import { isRetryLine } from './lines.ts';
import { createRetryBudget, type RetryBudget } from './retry-budget.ts';

/**
 * A crash takes down every job of its process. So from this many crashes on, jobs take turns, and a crash is counted
 * only against those whose turn it was.
 */
export const SUSPECT_AFTER = 2;
/**
 * How many suspects share a turn, after each further crash. The group narrows until the culprit runs alone. One at a
 * time from the start, hundreds of bystanders would miss their deadlines after two quick restarts.
 */
const SUSPECTS_AT_ONCE = [32, 4, 1];
/** The longest that a suspect keeps others waiting. */
const LONGEST_TURN = 30_000;
/** If even setting a job aside crashes twice, the job is left alone for this long. */
const PARKED_FOR = 24 * 3_600_000;
/** How long stopping waits for running jobs. One that is cut short runs again elsewhere. */
export const GRACE = 3000;

/** An entry of the outbox on which this process has taken the lease. */
export interface Job {
  id: string;
  name: string;
  line: string;
  /** The starts in a row that never ended. Taking the lease counts a start, unless there are `SUSPECT_AFTER` already. */
  crashes: number;
  /** The review, if this process has just written it. */
  known?: ReviewState | undefined;
}

/** A store's leases on its outbox. */
export interface Leases<J extends Job> {
  renew(jobs: J[]): Promise<unknown>;
  countStart(job: J): Promise<unknown>;
  /** Ends the lease and forgets the crashes. Unless a write has moved or dropped the work, it is retried at `again`. */
  release(job: J, again: number): Promise<unknown>;
}

export interface Workers<J extends Job> extends Pick<RetryBudget, 'reducedShares'> {
  /** Runs the job and releases it. Never rejects. */
  start(job: J): Promise<void>;
  /** True from `start` until the job is released, even if its lease has run out. */
  holds(job: Pick<Job, 'id' | 'name'>): boolean;
  countIn(line: string): number;
  stop(): Promise<void>;
}

export const jobKey = ({ id, name }: Pick<Job, 'id' | 'name'>): string => `${name}_${id}`;

/** Runs leased jobs in this process, in the same way for both stores. */
export function createWorkers<J extends Job>(leases: Leases<J>, run: RunWork, log: Log): Workers<J> {
  const held = new Map<string, { job: J; released: Promise<void> }>();
  const budget = createRetryBudget();
  const reserveTurn = createReserve({ party: 1, total: 1 });
  let stopped = false;

  const report = (error: unknown): void => {
    if (!stopped) log.warn({ cause: messageOf(error) }, 'queue fault');
  };

  async function attempt(job: J, endTurn?: () => void): Promise<number | undefined> {
    const { id, name, crashes, known } = job;
    if (stopped) return Date.now();
    if (crashes >= MAX_CRASHES + 2) {
      log.error({ review: id, job: name }, 'a job crashes even when set aside, and is left for a day');
      return Date.now() + PARKED_FOR;
    }
    if (crashes >= SUSPECT_AFTER) await leases.countStart(job);
    return run(id, name, { known, setAside: crashes >= MAX_CRASHES, endTurn });
  }

  async function perform(job: J, endTurn?: () => void): Promise<void> {
    const again = await attempt(job, endTurn).catch((error: unknown) => {
      log.error({ review: job.id, job: job.name, cause: messageOf(error) }, 'job failed');
      return Date.now() + RETRY_DELAY;
    });
    if (again !== undefined && isRetryLine(job.line)) budget.spend(job.line);
    await release(job, again ?? Date.now() + RETRY_DELAY);
  }

  async function release(job: J, again: number): Promise<void> {
    if (!held.has(jobKey(job))) return;
    await leases.release(job, Math.ceil(again)).catch(report);
    held.delete(jobKey(job));
  }

  function performInTurn(job: J): Promise<void> {
    const turn = reserveTurn('suspects', 1 / (SUSPECTS_AT_ONCE[job.crashes - SUSPECT_AFTER] ?? 1));
    const released = turn.admitted.then(() => perform(job, turn.release));
    void turn.admitted.then(() => withTimeout(LONGEST_TURN, released, { ref: false })).then(turn.release);
    return released;
  }

  const heldJobs = (): J[] => [...held.values()].map(({ job }) => job);
  const renewal = setInterval(() => {
    if (held.size > 0) leases.renew(heldJobs()).catch(report);
  }, LOCK_DURATION / 4);

  return {
    start(job) {
      const released = job.crashes >= SUSPECT_AFTER ? performInTurn(job) : perform(job);
      held.set(jobKey(job), { job, released });
      return released;
    },
    holds: (job) => held.has(jobKey(job)),
    countIn: (line) => heldJobs().filter((job) => job.line === line).length,
    reducedShares: budget.reducedShares,

    async stop() {
      stopped = true;
      await withTimeout(GRACE, Promise.all([...held.values()].map(({ released }) => released)));
      clearInterval(renewal);
      // A job that is cut short has not crashed. Its call may still be under way, so it waits as long as a lease would.
      const cutShort = heldJobs().map((job) => release(job, Date.now() + LOCK_DURATION));
      await withTimeout(RETRY_DELAY, Promise.all(cutShort));
    },
  };
}
