import type { Work } from '../../src/gate/review/due-work.ts';
import type { ReviewState } from '../../src/gate/review/state.ts';
import type { Change, WriteResult } from '../../src/gate/store.ts';
import { planWrite } from '../plan-write.ts';
import type { Connection } from './connection.ts';
import type { Queues } from './queues.ts';
import { handedOverAt } from './scripts.ts';

/** Work that is due this soon wakes the sweepers. */
const SOON = 1000;

/** `queues` are this process's own, if it runs any. */
export function writeChanges(
  connection: Connection,
  changes: Change[],
  queues: Queues | undefined,
): Promise<WriteResult> {
  const now = Date.now();
  const atOnce: [reviewId: string, work: Work][] = [];
  const described = changes.map(({ before, after, entries, blobs, notAfter }) => {
    const plan = planWrite(before, after);
    const handed = plan.putWork.filter((work) => queues?.takesAtOnce(work, now));
    const soon = plan.putWork.some((work) => work.at < now + SOON && !handed.includes(work));
    for (const work of handed) atOnce.push([after.id, work]);
    return {
      ...plan,
      // Numbers go as text, because Lua would print a large one in scientific notation.
      putWork: plan.putWork.map((work) => ({
        ...work,
        at: handed.includes(work) ? handedOverAt(now) : String(work.at),
      })),
      id: after.id,
      replaces: String(before?.version ?? 0),
      notAfter,
      notice: `${after.id}${after.status === 'pending' ? '' : ' ended'}${soon ? ' due' : ''}`,
      entries: entries.length,
      blobs: [...(blobs?.keys() ?? [])],
    };
  });
  const values = changes.flatMap(({ after, entries, blobs }) => [
    `${after.version}:${JSON.stringify(after)}`,
    ...entries.map((entry) => JSON.stringify(entry)),
    ...[...(blobs?.values() ?? [])].map((bytes) => Buffer.from(bytes)),
  ]);

  const written = connection.script<WriteResult>('write', JSON.stringify(described), ...values);
  // Sent right after the write, so that both share an fsync. If the write is refused, the job is a no-op.
  for (const [reviewId, work] of atOnce) queues?.add(reviewId, work);
  return written;
}

export async function removeReview(connection: Connection, state: ReviewState): Promise<boolean> {
  const change = {
    ...planWrite(state, undefined),
    id: state.id,
    replaces: String(state.version),
    remove: true,
  };
  return (await connection.script<WriteResult>('write', JSON.stringify([change]))) === 'written';
}
