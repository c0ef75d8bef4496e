import { basename } from 'node:path';
import type { StoredReview } from '../../../gate/service/reviews.ts';
import type { FileReview } from '../file-review.ts';
import { answerOf, outstandingRound, throwIfUnanswered } from '../rounds/channel-round.ts';
import { applyRules, type RuleOptions, type RuleResults } from '../rounds/closing-rules.ts';

interface FileStatus extends RuleResults {
  status: 'awaiting-review' | 'feedback-waiting' | 'collected';
  /** What `status` exits with. It is `passed` exactly when nothing is refused. */
  ending: 'passed' | 'refused' | 'feedbackWaits' | 'waiting';
  /** Whether it was closed, with no feedback since. */
  closed: boolean;
  /** Of the newest feedback, whether collected or not. */
  origin: string | undefined;
}

const ENDINGS = {
  'awaiting-review': 'waiting',
  'feedback-waiting': 'feedbackWaits',
  collected: 'refused',
} as const;

export async function statusOf(review: FileReview, options: RuleOptions): Promise<FileStatus> {
  const { record } = review;
  const { status, origin, outdated, sent } = await progressOf(review);
  if (sent) throwIfUnanswered(sent);
  const closed = record.closed !== undefined && (origin === undefined || record.closed.origin === origin);
  const waivedBefore = closed ? (record.closed?.waived ?? []) : [];
  const results = applyRules(review, { ...options, outdated, waivedBefore });
  const ending = results.refusals.length === 0 ? 'passed' : ENDINGS[status];
  return { ...results, status, origin, closed, ending };
}

type Progress = Pick<FileStatus, 'status' | 'origin'> & { outdated?: string; sent?: StoredReview };

export const progressOf = (review: FileReview): Promise<Progress> =>
  review.record.sent ? onChannel(review) : inSidecar(review);

async function inSidecar(review: FileReview): Promise<Progress> {
  const { last, asking } = review.record;
  const origin = (await review.readSidecar())?.hash;
  if (origin === undefined || origin === last?.origin) {
    if (!last) return { status: 'awaiting-review', origin };
    if (asking === undefined) return { status: 'collected', origin };
    const outdated = `Round ${last.batch.round + 1} is open, and has no answer yet.`;
    return { status: 'awaiting-review', origin, outdated };
  }
  const outdated = `${basename(review.sidecar)} has changed since it was collected. Run collect.`;
  return { status: 'feedback-waiting', origin, outdated };
}

async function onChannel(review: FileReview): Promise<Progress> {
  const sent = await outstandingRound(review);
  if (!sent) return { status: 'collected', origin: review.record.last?.origin };
  const where = `Review ${sent.id} in ${sent.channel ?? review.record.sent?.channel}`;
  const found = { sent, origin: sent.id };
  if (answerOf(sent))
    return { ...found, status: 'feedback-waiting', outdated: `${where} has an answer. Run collect.` };
  const outdated = `${where} is ${sent.status}, and is newer than the collected feedback.`;
  return { ...found, status: sent.status === 'escalated' ? 'collected' : 'awaiting-review', outdated };
}
