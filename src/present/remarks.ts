import type { ReviewView } from '../gate/review/view.ts';
import { commentNote } from './notes.ts';
import type { Note } from './section.ts';

export { remarksToConfirm } from '../gate/campaign/waiting-for.ts';

/** The ids of the remarks that hold an outsider's approval, and that a reader of this view may let it pass. */
export function remarksHoldingApproval({ pendingApprovals }: ReviewView): string[] {
  return [...new Set(pendingApprovals.flatMap(({ remarks }) => remarks))];
}

/** The comments with these ids, or else every remark. */
export function remarkNotes(view: ReviewView, ids?: string[]): Note[] {
  return view.comments
    .filter(({ id, remark }) => (ids ? ids.includes(id) : remark))
    .map((comment) => commentNote(view, comment));
}
