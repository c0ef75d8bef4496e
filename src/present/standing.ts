import { hasApproved, pendingApprovalOf } from '../gate/campaign/waiting-for.ts';
import type { Person } from '../gate/review/person.ts';
import type { ReviewView } from '../gate/review/view.ts';
import type { Tone } from './section.ts';

export const APPROVAL_RECORDED = 'Your approval is recorded. Others have yet to answer.';

/** Whether this person's approval, counted or pending, is part of a decision that is still open. */
export const approvalStands = (view: ReviewView, person: Person): boolean =>
  view.open && (hasApproved(view, person) || pendingApprovalOf(view, person) !== undefined);

/** What has become of this person's approval, while the review goes on. */
export function describeOwnApproval(
  view: ReviewView,
  person: Person,
): { text: string; tone: Tone } | undefined {
  if (view.status !== 'pending') return undefined;
  const pending = pendingApprovalOf(view, person);
  if (pending) return { text: pending.text, tone: 'warning' };
  const signedOff = view.copyStage < view.stage && view.reviewers.some(({ id }) => id === person.id);
  return hasApproved(view, person) || signedOff ? { text: APPROVAL_RECORDED, tone: 'good' } : undefined;
}
