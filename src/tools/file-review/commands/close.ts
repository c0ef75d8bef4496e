import { sha256 } from '../../../gate/content/json.ts';
import { openObjections } from '../../../gate/review/state.ts';
import { typedPerson } from '../channel.ts';
import { addAuditNote, type FileReview } from '../file-review.ts';
import { describeViolation, type RuleOptions, type RuleResults } from '../rounds/closing-rules.ts';
import { latestReview, submit, withdrawLocally } from '../rounds/local-round.ts';
import { statusOf } from './status.ts';

interface Closing extends RuleResults {
  ending: 'passed' | 'refused' | 'escalated';
}

/** `by` is who gives the waiver, if there is one. */
export async function close(review: FileReview, options: RuleOptions & { by: string }): Promise<Closing> {
  const { record } = review;
  const { refusals, warnings, waived, closed, origin } = await statusOf(review, options);
  const results = { refusals, warnings, waived };
  if (refusals.length > 0) {
    return { ...results, ending: refusals.some(({ rule }) => rule === 'G5') ? 'escalated' : 'refused' };
  }
  if (closed && waived.length === 0) return { ...results, ending: 'passed' };

  const overridden = waived.map(describeViolation);
  if (waived.length > 0) await recordWaiver(review, options.waive ?? '', options.by, overridden);
  await withdrawLocally(review);
  const data = {
    file: sha256(review.text),
    strict: options.strict ?? false,
    warnings: warnings.map(describeViolation),
  };
  await addAuditNote(review, record.sent?.reviewId ?? record.reviewId, 'closed', data);
  record.closed = { origin, waived: [...(closed ? (record.closed?.waived ?? []) : []), ...overridden] };
  delete record.asking;
  await review.save();
  return { ...results, ending: 'passed' };
}

async function recordWaiver(
  review: FileReview,
  reason: string,
  by: string,
  refusals: string[],
): Promise<void> {
  const { last, reviewId } = review.record;
  const person = typedPerson(by);
  await addAuditNote(review, reviewId, 'waived', { reason, refusals }, person);
  const latest = await latestReview(review);
  const ids = latest ? openObjections(latest).map(({ id }) => id) : [];
  if (!latest || !last || ids.length === 0) return;
  // A rejected review accepts no submission, so its objections return if the file is reopened.
  const { state } = await submit(review, latest, {
    id: `waiver:${latest.version}`,
    person,
    waive: { ids, reason },
  });
  last.objections = last.objections.filter(({ id }) => openObjections(state).some((open) => open.id === id));
}
