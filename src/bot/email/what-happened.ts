import { addresseeApproved } from '../../channels/email/addressee.ts';
import type { Feedback } from '../../channels/email/notice-mails.ts';
import type { Answer } from '../../gate/channel.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import type { ReplyMeaning } from '../../present/interpret-reply.ts';

const VERDICTS = { approve: 'approval', reject: 'rejection', 'request-changes': 'request for changes' };

/** What to tell the writer of a reply. `undefined` for thanks, or a nod, from someone of whom nothing more is asked. */
export function whatHappened(
  meaning: ReplyMeaning,
  { refusal, pending }: Answer,
  before: ReviewView,
  view: ReviewView,
): Feedback | undefined {
  const { submission, message = '' } = meaning;
  const { laterRound } = view;
  const roundWaits = laterRound?.status === 'pending';
  const isAwaited = view.open && !addresseeApproved(view);
  const thanks = meaning.kind === 'remark' && !submission;
  const nods =
    submission?.comments?.some(({ agrees }) => agrees) &&
    view.reviewers.some(({ id }) => id === view.address);
  if ((thanks || nods) && !isAwaited && !roundWaits) return undefined;

  if (pending) return { tone: 'plain', label: 'Your approval is waiting', text: pending, done: true };
  if (refusal?.remarks) {
    const text = 'Read the remarks below first. If your approval stands, choose Approve anyway.';
    return { tone: 'warning', label: 'Not approved yet', text, remarks: refusal.remarks };
  }
  const nextRound = roundWaits ? ` Round ${laterRound.round} is waiting for review: answer that one.` : '';
  const repeats = submission?.verdict === 'approve' && view.status === 'approved' && addresseeApproved(view);
  if (refusal && (repeats || refusal.code === 'already-approved'))
    return { tone: 'good', label: 'You had already approved this', text: view.statusText };
  if (refusal) {
    // The gate names the later round itself when it refuses a submission.
    const closed = refusal.kept ? 'Your reply is kept, and decided nothing' : 'Your reply decided nothing';
    return {
      tone: 'warning',
      label: view.open ? 'The review is still open' : closed,
      text: submission ? refusal.message : refusal.message + nextRound,
    };
  }

  const objected = before.status === 'pending' && view.status !== 'pending' && !submission?.confirms;
  const verdict = submission?.verdict ?? (objected ? 'request-changes' : undefined);
  if (verdict)
    return { tone: 'good', label: `Your ${VERDICTS[verdict]} counted`, text: view.statusText, done: true };
  if (!view.open)
    return { tone: 'plain', label: 'Your reply is recorded', text: view.statusText + nextRound };
  const stands = isAwaited ? '' : ' Your approval still stands.';
  return meaning.kind === 'answer'
    ? { tone: 'plain', label: 'Your reply is recorded, and the review is still open', text: message + stands }
    : {
        tone: 'warning',
        label: 'The review is still open',
        text: message + stands,
        unplaced: meaning.unplaced,
      };
}
