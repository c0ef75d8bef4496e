import { readableDeliveries, readBeforeApproval } from '../delivery/unread-replies.ts';
import { whyClosed } from '../review/decide-submission.ts';
import { whyIneligible } from '../review/eligibility.ts';
import type { Refusal } from '../review/events.ts';
import { describeLaterRound, describeLateWords, lateWordsOf, type LateWords } from '../review/late-words.ts';
import { writerAt } from '../review/objections.ts';
import type { Delivery, ReviewState } from '../review/state.ts';
import type { Submission, Unread } from '../review/submission.ts';
import { commit, stateAfter } from './commit.ts';
import type { Core } from './core.ts';

/** Takes one person's answer. What they said is kept even if it comes too late to count. */
export async function submit(
  core: Core,
  known: ReviewState,
  number: number,
  submission: Submission,
): Promise<{ state: ReviewState; refusal?: Refusal | undefined }> {
  const { person, stampedAt } = submission;
  const delivery = known.deliveries[number] as Delivery;
  const unread = await unreadBefore(core, known, delivery, submission);
  const { state, refusal } = await commit(core, known, {
    type: 'submit',
    delivery: number,
    submission,
    unread,
  });
  if (!refusal || whyIneligible(state, delivery, person)) return { state, refusal };

  const words = lateWordsOf(submission, writerAt(delivery, person, stampedAt), refusal);
  const newest = await newestRound(core, state, words);
  const kept = words && newest.commands.includes(words.command);
  const message = [
    refusal.message,
    newest.id !== state.id && describeLaterRound(newest),
    kept && describeLateWords(newest),
  ].filter(Boolean);
  return {
    state: newest.id === state.id ? newest : state,
    refusal: { ...refusal, message: message.join(' '), ...(kept && { kept }) },
  };
}

async function unreadBefore(
  core: Core,
  state: ReviewState,
  delivery: Delivery,
  submission: Submission,
): Promise<Unread[]> {
  const { verdict, person, confirms = [], stampedAt = core.now() } = submission;
  if (verdict === 'approve' && !whyClosed(state, delivery, person, stampedAt))
    return readBeforeApproval(core, state, submission);
  // A confirmation may come from a read that is under way, so the queue does the read that it needs.
  return confirms.length > 0
    ? readableDeliveries(core, state).map((one) => ({ delivery: one.delivery }))
    : [];
}

/** Follows the revisions of a review to the newest, and keeps `words` there. */
async function newestRound(
  core: Core,
  from: ReviewState,
  words: LateWords | undefined,
): Promise<ReviewState> {
  const state = words ? await stateAfter(core, from, { type: 'keep-words', ...words }) : from;
  const isKept = words && state.commands.includes(words.command);
  const next = state.revisedBy && !isKept ? await core.store.read(state.revisedBy) : undefined;
  return next ? newestRound(core, next, words) : state;
}
