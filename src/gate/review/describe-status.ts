import { counted, listOf } from '../text/format.ts';
import type { ReviewState } from './state.ts';

/** How a review stands, as one sentence for reviewers. It names only the people who really decided. */
export function describeStatus({ status, verdicts, edits, request, stage }: ReviewState): string {
  const names = (verdict: string): string =>
    listOf(
      [...new Set(verdicts.filter((one) => one.verdict === verdict).map(({ person }) => person.name))],
      Infinity,
    );
  switch (status) {
    case 'pending':
      return request.stages.length > 1
        ? `Waiting for sign-off ${stage + 1} of ${request.stages.length}.`
        : 'Waiting for review.';
    case 'approved':
      return `Approved${edits.length > 0 ? ' with edits' : ''} by ${names(status)}.`;
    case 'rejected':
      return `Rejected by ${names(status)}.`;
    case 'changes-requested':
      return `Changes requested by ${names(status)}.`;
    case 'auto-approved':
    case 'internal':
      return 'Passed without review: it stays inside the organisation.';
    case 'escalated':
      return `Escalated: the limit of ${counted(request.maxRounds, 'round')} is used up.`;
    case 'withdrawn':
      return 'Withdrawn by the requester.';
    case 'superseded':
      return 'Replaced by a newer draft.';
    case 'reviewer-timeout':
      return 'Expired: it was not decided by the deadline.';
    case 'channel-unreachable':
      return 'Closed: it could not be put before its reviewers.';
  }
}
