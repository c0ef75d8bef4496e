import { randomUUID } from 'node:crypto';
import { messageOf } from '../../src/gate/errors.ts';
import type { Log } from '../../src/gate/log.ts';
import { LOCK_DURATION, RETRY_DELAY, type RunWork } from '../../src/gate/store.ts';
import { CONCURRENCY, waitForRunningJobs } from '../workers.ts';
import type { Database } from './database.ts';
import type { Commit } from './group-commit.ts';
import { takeLease } from './records.ts';

const TICK = 100;
const DUE = `SELECT id, name, at FROM outbox WHERE lane = ? AND at <= ?
  AND NOT EXISTS (SELECT 1 FROM leases WHERE leases.name = outbox.name || ' ' || outbox.id AND expires > ?) ORDER BY at, id LIMIT ?`;

const RESCHEDULE = 'UPDATE outbox SET at = ? WHERE id = ? AND name = ? AND at = ?';

interface Job {
  id: string;
  name: string;
  at: number;
}

const leaseOf = ({ id, name }: Job): string => `${name} ${id}`;

/** Runs the outbox in this process. A lease on each running job keeps other processes off it. */
export function startTimer(
  database: Database,
  commit: Commit,
  lanes: string[],
  run: RunWork,
  log: Log,
): { wake(): void; stop(): Promise<void> } {
  const holder = randomUUID();
  const running = new Map<string, { lane: string; finished: Promise<void> }>();
  let woken: NodeJS.Immediate | undefined;
  let stopped = false;

  const report = (error: unknown): void =>
    log.error({ cause: messageOf(error) }, 'the outbox cannot be worked');

  function logged(act: () => unknown): void {
    try {
      act();
    } catch (error) {
      report(error);
    }
  }

  function tick(): void {
    woken = undefined;
    for (const lane of stopped ? [] : lanes) {
      const room = CONCURRENCY - [...running.values()].filter((job) => job.lane === lane).length;
      const due = database
        .all<Job>(DUE, lane, Date.now(), Date.now(), room)
        .filter((job) => !running.has(leaseOf(job)));
      if (due.length === 0) continue;
      const taken = database.transaction(() =>
        due.filter((job) => takeLease(database, leaseOf(job), holder, LOCK_DURATION)),
      );
      for (const job of taken) running.set(leaseOf(job), { lane, finished: perform(job) });
    }
  }

  async function perform(job: Job): Promise<void> {
    const again = await run(job.id, job.name).catch((error: unknown) => {
      log.error({ review: job.id, job: job.name, cause: messageOf(error) }, 'job failed');
      return Date.now() + RETRY_DELAY;
    });
    await commit(() => {
      // Reschedules only if no write has set a newer time meanwhile.
      if (again) database.run(RESCHEDULE, again, job.id, job.name, job.at);
      takeLease(database, leaseOf(job), holder, 0);
    }).catch(report);
    running.delete(leaseOf(job));
    wake();
  }

  function renew(): void {
    if (running.size > 0)
      database.run('UPDATE leases SET expires = ? WHERE holder = ?', Date.now() + LOCK_DURATION, holder);
  }

  function wake(): void {
    if (!stopped) woken ??= setImmediate(() => logged(tick));
  }

  const timers = [setInterval(wake, TICK), setInterval(() => logged(renew), LOCK_DURATION / 4)];
  wake();
  return {
    wake,
    async stop() {
      stopped = true;
      await waitForRunningJobs(Promise.all([...running.values()].map(({ finished }) => finished)));
      for (const timer of timers) clearInterval(timer);
    },
  };
}
