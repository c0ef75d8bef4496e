import { randomUUID } from 'node:crypto';
import { DeliveryFault } from '../../gate/errors.ts';
import type { DeliveryRef, ReviewView } from '../../gate/review/view.ts';
import { mayStillArrive } from './faults.ts';
import type { Workspace } from './workspace.ts';

// A late call, such as from a worker that lost its lock, can overwrite a newer card. So a call that draws an open card
// first stores a note of its text's hash, and any other version drawn while that note exists is drawn again later.

/** How long a call that got no response may still reach Slack. */
const IN_FLIGHT_FOR = 30_000;
/** The longest wait before a redraw. It is short because the delivery's other work waits too. */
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
      // An unanswered call may still arrive, so its note is renewed. A store error must not hide the call's result.
      await (over ? desk.records.delete(note) : putNote()).catch(() => {});
    }
  });
}

/** Runs `act`, and has the queue retry it for as long as an earlier call in flight could overwrite it. */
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
