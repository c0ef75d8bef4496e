import { randomUUID } from 'node:crypto';
import { DeliveryFault } from '../../gate/errors.ts';
import type { DeliveryRef, ReviewView } from '../../gate/review/view.ts';
import { mayStillArrive } from './faults.ts';
import type { Workspace } from './workspace.ts';

// Slack cannot refuse a call that comes late, as from a worker that has lost its job. So whoever draws an open card
// first notes its text in the store, and whoever draws anything else while that note stands does it again afterwards.

/** How long a call that has gone silent is still expected to reach Slack. */
const IN_FLIGHT_FOR = 30_000;
/** The delivery's other work waits meanwhile. */
const LONGEST_PAUSE = 5000;

const notesOf = ({ id, delivery }: DeliveryRef): string => `slack:drawing:${id}:${delivery}:`;

/** Runs a call that draws an open card, unless the delivery has closed or its text has changed since `view` was read. */
export function drawOpenCard<T>(workspace: Workspace, view: ReviewView, draw: () => Promise<T>): Promise<T> {
  const { desk } = workspace;
  return retryWhileCallsInFlight(workspace, view, async () => {
    const note = notesOf(view) + randomUUID();
    const putNote = (): Promise<boolean> => desk.records.put(note, view.seen.hash, { ttl: IN_FLIGHT_FOR });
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

/** Runs something that has to be the last word on a delivery, and has the queue repeat it while a straggler could undo it. */
export async function retryWhileCallsInFlight<T>(
  { desk }: Workspace,
  view: ReviewView,
  act: () => Promise<T>,
): Promise<T> {
  const notes = await desk.records.list(notesOf(view));
  const inFlight = notes.filter(({ value }) => !view.open || value !== view.seen.hash);
  const result = await act();
  if (inFlight.length === 0) return result;
  const left = Math.max(...inFlight.map(({ expiresAt = 0 }) => expiresAt - Date.now()), 0);
  throw new DeliveryFault('An earlier call may still change its card.', {
    retryAfter: Math.min(left, LONGEST_PAUSE),
  });
}
