import { randomUUID } from 'node:crypto';
import { messageOf } from '../../src/gate/errors.ts';
import type { Log } from '../../src/gate/log.ts';
import { LOCK_DURATION, type RunWork } from '../../src/gate/store.ts';
import { laneOf, retryLineOf, SHARE } from '../lines.ts';
import { createWorkers, SUSPECT_AFTER, type Job, type Leases } from '../workers.ts';
import type { Batches } from './batches.ts';
import type { Database } from './database.ts';

const TICK = 100;

/** Only workers use this table, so they make it. A row outlives a crash, and with it the count of starts. */
const CREATE_RUNNING = `CREATE TABLE IF NOT EXISTS running (id TEXT NOT NULL, name TEXT NOT NULL, holder TEXT NOT NULL,
  expires INTEGER NOT NULL, starts INTEGER NOT NULL, PRIMARY KEY (id, name)) WITHOUT ROWID`;
const FORGET_DONE = `DELETE FROM running WHERE expires <= ?
  AND NOT EXISTS (SELECT 1 FROM outbox WHERE outbox.id = running.id AND outbox.name = running.name)`;

// The outbox's `lane` column holds the line. This hops from line to line in the index, whatever their lengths.
const LINES_WITH_DUE_WORK = `WITH RECURSIVE lines (line) AS (
    SELECT min(lane) FROM outbox
    UNION ALL SELECT (SELECT min(lane) FROM outbox WHERE lane > line) FROM lines WHERE line IS NOT NULL)
  SELECT line FROM lines WHERE (SELECT min(at) FROM outbox WHERE lane = line) <= ?`;
const DUE = `SELECT id, name, lane AS line, at, coalesce(starts, 0) AS crashes FROM outbox LEFT JOIN running USING (id, name)
  WHERE lane = ? AND at <= ? AND coalesce(expires, 0) <= ? ORDER BY at, id LIMIT ?`;
const RENEW = 'UPDATE running SET expires = ? WHERE id = ? AND name = ? AND holder = ?';
const RETRY = 'UPDATE outbox SET at = ?, lane = ? WHERE id = ? AND name = ? AND at = ?';

interface DueJob extends Job {
  at: number;
}

function embeddedLeases(database: Database, { write }: Batches, holder: string): Leases<DueJob> {
  return {
    renew: (jobs) =>
      write(() => {
        for (const { id, name } of jobs) database.run(RENEW, Date.now() + LOCK_DURATION, id, name, holder);
      }),
    countStart: ({ id, name }) =>
      write(() => database.run('UPDATE running SET starts = starts + 1 WHERE id = ? AND name = ?', id, name)),
    release: ({ id, name, line, at }, again) =>
      write(() => {
        if (database.run('DELETE FROM running WHERE id = ? AND name = ? AND holder = ?', id, name, holder))
          database.run(RETRY, again, retryLineOf(line), id, name, at);
        else database.run('UPDATE running SET starts = 0 WHERE id = ? AND name = ?', id, name);
      }),
  };
}

/** Runs the outbox in this process. A lease on each running job keeps other processes off it. */
export async function startTimer(
  database: Database,
  batches: Batches,
  lanes: string[],
  run: RunWork,
  log: Log,
): Promise<{ wake(): void; stop(): Promise<void> }> {
  await batches.write(() => {
    database.run(CREATE_RUNNING);
    database.run(FORGET_DONE, Date.now());
  });
  const holder = randomUUID();
  const workers = createWorkers(embeddedLeases(database, batches, holder), run, log);
  let ticking: Promise<void> | undefined;
  let woken = false;
  let lastCause: string | undefined;
  let stopped = false;

  function dueJobs(): DueJob[] {
    const [now, shares] = [Date.now(), workers.reducedShares()];
    return database.column<string>(LINES_WITH_DUE_WORK, now).flatMap((line) => {
      const room = lanes.includes(laneOf(line)) ? (shares.get(line) ?? SHARE) - workers.countIn(line) : 0;
      const due = room > 0 ? database.all<DueJob>(DUE, line, now, now, room) : [];
      return due.filter((job) => !workers.holds(job));
    });
  }

  function takeLease({ id, name, crashes }: DueJob): boolean {
    const sql = `INSERT INTO running VALUES (?, ?, ?, ?, ?) ON CONFLICT (id, name) DO UPDATE
      SET holder = excluded.holder, expires = excluded.expires, starts = excluded.starts WHERE expires <= ?`;
    const starts = crashes < SUSPECT_AFTER ? crashes + 1 : crashes;
    return database.run(sql, id, name, holder, Date.now() + LOCK_DURATION, starts, Date.now()) > 0;
  }

  async function startDueJobs(): Promise<void> {
    if ((await batches.read(dueJobs)).length === 0 || stopped) return;
    const taken = await batches.write(() => {
      // The release before would not find a job that has moved to another line.
      database.raiseFormat();
      // Asked again, since other processes may have done or put off these jobs while this one waited for the lock.
      return dueJobs().filter(takeLease);
    });
    for (const job of taken) void workers.start(job).then(wake);
  }

  async function tick(): Promise<void> {
    woken = false;
    try {
      await startDueJobs();
      lastCause = undefined;
    } catch (error) {
      // Logged once, or a full disk would get ten lines a second.
      const cause = messageOf(error);
      if (cause !== lastCause) log.error({ cause }, 'the outbox cannot be worked');
      lastCause = cause;
    }
    ticking = undefined;
    if (woken) wake();
  }

  function wake(): void {
    woken = true;
    if (!stopped) ticking ??= tick();
  }

  const timer = setInterval(wake, TICK);
  wake();
  return {
    wake,
    async stop() {
      stopped = true;
      clearInterval(timer);
      await ticking;
      await workers.stop();
    },
  };
}
