import { randomUUID } from 'node:crypto';
import { DeliveryFault } from '../../gate/errors.ts';
import type { CopyRef, ReviewView } from '../../gate/review/view.ts';
import { mayStillArrive } from './faults.ts';
import type { Workspace } from './workspace.ts';

// Slack cannot refuse a call that comes late, as from a worker that has lost its job. So whoever draws an open card
// first notes its text in the store, and whoever draws anything else while that note stands does it again afterwards.

/** How long a call that has gone silent is still expected to reach Slack. */
const STRAGGLES_FOR = 30_000;
/** The copy's other work waits meanwhile. */
const LONGEST_PAUSE = 5000;

const notesOf = ({ id, delivery }: CopyRef): string => `slack:drawing:${id}:${delivery}:`;

/** Runs a call that draws an open card, unless the copy has closed or its text has changed since `view` was read. */
export function drawOpen<T>(workspace: Workspace, view: ReviewView, draw: () => Promise<T>): Promise<T> {
  const { desk } = workspace;
  return afterStragglers(workspace, view, async () => {
    const note = notesOf(view) + randomUUID();
    const putNote = (): Promise<boolean> => desk.records.put(note, view.seen.hash, { ttl: STRAGGLES_FOR });
    await putNote();
    let over = true;
    try {
      const latest = await desk.view(view);
      if (latest?.open && latest.seen.hash === view.seen.hash) return await draw();
      throw new DeliveryFault('The review has moved on.', { retryAfter: 0 });
    } catch (error) {
      over = !mayStillArrive(error);
      throw error;
    } finally {
      // After a stall the call may only just have left. The store's outage must not hide how it went.
      await (over ? desk.records.delete(note) : putNote()).catch(() => {});
    }
  });
}

/** Runs something that has to be the last word on a copy, and has the queue repeat it while a straggler could undo it. */
export async function afterStragglers<T>(
  { desk }: Workspace,
  view: ReviewView,
  act: () => Promise<T>,
): Promise<T> {
  const notes = await desk.records.list(notesOf(view));
  const stragglers = notes.filter(({ value }) => !view.open || value !== view.seen.hash);
  const result = await act();
  if (stragglers.length === 0) return result;
  const left = Math.max(...stragglers.map(({ expiresAt = 0 }) => expiresAt - Date.now()), 0);
  throw new DeliveryFault('An earlier call may still change its card.', {
    retryAfter: Math.min(left, LONGEST_PAUSE),
  });
}
