import { MAX_CONTENT_BYTES } from '../../../gate/content/content.ts';
import { hashJson, sha256, type Json } from '../../../gate/content/json.ts';
import { createRunner } from '../../../gate/delivery/run-work.ts';
import { InvalidRequestError, ReviewNotFoundError } from '../../../gate/errors.ts';
import type { Refusal } from '../../../gate/review/events.ts';
import { isApproved, type ReviewState } from '../../../gate/review/state.ts';
import type { Submission } from '../../../gate/review/submission.ts';
import { actorOf } from '../../../gate/service/caller.ts';
import { commit } from '../../../gate/service/commit.ts';
import { openReview } from '../../../gate/service/open.ts';
import { FILE } from '../channel.ts';
import { roundsLeft, type FileReview } from '../file-review.ts';

export const fitsReview = (text: string): boolean =>
  text.trim() !== '' && Buffer.byteLength(text) <= MAX_CONTENT_BYTES;

/** A review holds the text itself where it can, and its digest where the text is too long. */
const contentOf = (name: string, text: string): Json =>
  fitsReview(text) ? text : { file: name, sha256: sha256(text) };

/** The file's latest review, even if the command that opened it died before saving its id. */
export async function latestReview(review: FileReview): Promise<ReviewState | undefined> {
  const { reviewId, last } = review.record;
  if (reviewId === undefined) return undefined;
  const { store } = await review.core();
  let state = await store.read(reviewId);
  while (state?.revisedBy) state = await store.read(state.revisedBy);
  if (state || !last?.objections.length) return state;
  throw new ReviewNotFoundError(
    `Review ${reviewId}, which has open objections, is gone from the store. Run reset.`,
  );
}

/** Finds or opens the pending review of this text. Superseding another does not use up a round. */
export async function askLocally(review: FileReview, text: string): Promise<ReviewState> {
  const { record, name } = review;
  const core = await review.core();
  const content = contentOf(name, text);
  let state = await latestReview(review);
  if (state?.status !== 'pending' || state.request.hash !== hashJson(content)) {
    // An approved review leaves no objection behind, and cannot be revised.
    const last = state && !isApproved(state.status) ? state : undefined;
    const options = {
      title: name.slice(0, 300),
      timeout: 0,
      revises: last?.id,
      maxRounds: (last?.round ?? 0) + roundsLeft(record),
    };
    state = await openReview(core, { maySetCap: true }, { content, level: 'all', channel: FILE, options });
    if (last) await runDueWork(review, last.id);
  }
  record.reviewId = state.id;
  record.asking = await review.keepText(text);
  await review.save();
  await runDueWork(review, state.id);
  return state;
}

export async function submit(
  review: FileReview,
  { id, stage, hash }: ReviewState,
  act: Omit<Submission, 'seen'>,
): Promise<{ state: ReviewState; refusal?: Refusal | undefined }> {
  const submission = { ...act, seen: { stage, hash } };
  const outcome = await commit(await review.core(), id, { type: 'submit', delivery: 0, submission });
  await runDueWork(review, id);
  return outcome;
}

/** An approval while an objection is open is recorded as a request for changes. */
export async function answer(
  review: FileReview,
  asked: ReviewState,
  act: Omit<Submission, 'seen'>,
): Promise<ReviewState> {
  let { state, refusal } = await submit(review, asked, act);
  if (refusal?.code === 'objection-open') {
    const reason = act.reason ?? 'Approved, but an objection is still open.';
    ({ state, refusal } = await submit(review, asked, { ...act, verdict: 'request-changes', reason }));
  }
  if (refusal) throw new InvalidRequestError(`The sidecar cannot be collected. ${refusal.message}`);
  return state;
}

export async function withdrawLocally(review: FileReview): Promise<void> {
  const { reviewId } = review.record;
  if (reviewId === undefined) return;
  const core = await review.core();
  if ((await core.store.read(reviewId))?.status !== 'pending') return;
  await commit(core, reviewId, { type: 'withdraw', actor: actorOf({}) });
  await runDueWork(review, reviewId);
}

/** No worker runs for these reviews, so each command does the work that it makes due. */
async function runDueWork(review: FileReview, id: string): Promise<void> {
  await createRunner(await review.core(), undefined)(id, 'deliver_0');
}
