import { ReviewNotFoundError } from '../../../gate/errors.ts';
import { addAuditNote, roundsCollected, type FileReview } from '../file-review.ts';
import { withBackend } from '../rounds/channel-round.ts';
import { withdrawLocally } from '../rounds/local-round.ts';

/** Forgets the file's rounds and withdraws any that is pending. The reviews and their audit trails stay. */
export async function reset(review: FileReview): Promise<void> {
  const { record } = review;
  const { sent, last } = record;
  if (sent && sent.reviewId !== last?.origin) {
    await withBackend(review, async (backend) => {
      await backend.withdraw(sent.reviewId);
      await backend.drain();
    }).catch((error: unknown) => {
      if (!(error instanceof ReviewNotFoundError)) throw error;
    });
  }
  await withdrawLocally(review);
  const reviewId = sent?.reviewId ?? record.reviewId;
  if (reviewId !== undefined) {
    const data = {
      rounds: roundsCollected(record),
      open: last?.objections.map(({ reference }) => reference) ?? [],
    };
    await addAuditNote(review, reviewId, 'reset', data);
  }
  await review.forget();
}
