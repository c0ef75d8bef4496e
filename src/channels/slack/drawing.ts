import { randomUUID } from 'node:crypto';
import { DeliveryFault } from '../../gate/delivery-fault.ts';
import type { CopyRef, ReviewView } from '../../gate/review/view.ts';
import type { Workspace } from './workspace.ts';

// Slack cannot refuse a call from a worker that has lost its job. So whoever draws buttons says so in the store first,
// and whoever closes the card while such a note stands does it once more afterwards.

/** How long a worker that has gone silent is still expected to reach Slack. */
const STRAGGLES_FOR = 30_000;

const notesOf = ({ id, delivery }: CopyRef): string => `slack:drawing:${id}:${delivery}:`;

/** Runs something that may put buttons on a copy's card, unless the copy has closed since `view` was read. */
export async function whileOpen<T>(
  { desk }: Workspace,
  view: ReviewView,
  draw: () => Promise<T>,
): Promise<T> {
  const note = notesOf(view) + randomUUID();
  await desk.records.put(note, '', { ttl: STRAGGLES_FOR });
  try {
    if ((await desk.view(view))?.open) return await draw();
    throw new DeliveryFault('The review has moved on.', { retryAfter: 0 });
  } finally {
    // It expires by itself, and the store's outage must not hide how the call went.
    await desk.records.delete(note).catch(() => {});
  }
}

/** Runs something that has to be a copy's last word, and has the queue repeat it if a straggler could still follow. */
export async function afterStragglers<T>(
  { desk }: Workspace,
  copy: CopyRef,
  act: () => Promise<T>,
): Promise<T> {
  const notes = await desk.records.list(notesOf(copy));
  const result = await act();
  if (notes.length === 0) return result;
  const retryAfter = Math.max(...notes.map(({ expiresAt = 0 }) => expiresAt - Date.now()), 0);
  throw new DeliveryFault('Another worker may still be drawing its card.', { retryAfter });
}
