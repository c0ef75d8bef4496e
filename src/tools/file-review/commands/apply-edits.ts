import { applyEdits } from '../../../gate/content/feedback/apply.ts';
import { sha256 } from '../../../gate/content/json.ts';
import { FeedbackStaleError } from '../../../gate/errors.ts';
import { encodeLike } from '../../../gate/text/encoding.ts';
import { addAuditNote, type FileReview } from '../file-review.ts';
import { replaceFile } from '../replace-file.ts';
import { statusOf } from './status.ts';
import { stop, type Stopped } from './stopped.ts';

interface Applied {
  ending: 'passed';
  edits: number;
  /** False when there were no edits, or when they were in the file already. */
  written: boolean;
}

/** Writes the last round's edits into the file: all of them, and only into the text that they were made for. */
export async function applyCollected(review: FileReview): Promise<Applied | Stopped> {
  const { record, name, text } = review;
  const { status, ending } = await statusOf(review, {});
  if (status === 'feedback-waiting' && ending !== 'passed') {
    return stop('feedbackWaits', 'There is feedback that has not been collected. Run collect first.');
  }
  if (!record.last) return stop('waiting', `No feedback on ${name} has been collected.`);
  const { problems, edits, textHash, editedHash } = record.last;
  if (problems.length > 0) {
    return stop(
      'refused',
      [...problems.map((problem) => `G7 ${problem}`), 'Nothing was applied.'].join('\n'),
    );
  }
  if (edits.length === 0 || sha256(text) === editedHash)
    return { ending: 'passed', edits: edits.length, written: false };
  if (sha256(text) !== textHash) {
    throw new FeedbackStaleError(
      `${name} has changed since it was reviewed, so nothing was applied. Make the edits that collect lists by hand.`,
    );
  }
  const edited = applyEdits(text, edits);
  await replaceFile(review.file, encodeLike(review.bytes, edited));
  await addAuditNote(review, record.sent?.reviewId ?? record.reviewId, 'applied', { file: sha256(edited) });
  return { ending: 'passed', edits: edits.length, written: true };
}
