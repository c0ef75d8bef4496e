import { basename } from 'node:path';
import { sha256 } from '../../../gate/content/json.ts';
import { roundsLeft, type FileReview } from '../file-review.ts';
import { answerOf, outstandingRound, throwIfUnanswered } from '../rounds/channel-round.ts';
import { applyRules, type RuleResults } from '../rounds/closing-rules.ts';

export interface RuleOptions {
  strict?: boolean | undefined;
  waive?: string | undefined;
}

interface FileStatus extends RuleResults {
  status: 'awaiting-review' | 'feedback-waiting' | 'collected';
  /** What `status` exits with. It is `passed` exactly when nothing is refused. */
  ending: 'passed' | 'refused' | 'feedbackWaits' | 'waiting';
  /** Whether it was closed, with no feedback since. */
  closed: boolean;
  /** Of the newest feedback, whether collected or not. */
  origin: string | undefined;
}

export async function statusOf(
  review: FileReview,
  { strict = false, waive }: RuleOptions,
): Promise<FileStatus> {
  const { record, name, text } = review;
  const { last, sent } = record;
  const { status, origin, outdated } = sent ? await onChannel(review) : await inSidecar(review);
  const closed = record.closed !== undefined && (origin === undefined || record.closed.origin === origin);
  const hash = sha256(text);
  const results = applyRules({
    name,
    strict,
    outdated,
    roundsUsedUp: roundsLeft(record) === 0,
    ...(last && {
      last: { ...last, reviewer: last.batch.reviewer, approved: last.batch.counts.APPROVE !== undefined },
    }),
    file: hash === last?.editedHash ? 'edited' : hash === last?.textHash ? 'unedited' : 'other',
    channel: sent?.channel,
    waiver: waive,
    waivedBefore: closed ? (record.closed?.waived ?? []) : [],
  });
  const refused = (
    { 'awaiting-review': 'waiting', 'feedback-waiting': 'feedbackWaits', collected: 'refused' } as const
  )[status];
  return { ...results, status, origin, closed, ending: results.refusals.length === 0 ? 'passed' : refused };
}

type Progress = Pick<FileStatus, 'status' | 'origin'> & { outdated: string | undefined };

async function inSidecar(review: FileReview): Promise<Progress> {
  const { last } = review.record;
  const origin = (await review.readSidecar())?.hash;
  if (origin === undefined || origin === last?.origin) {
    return { status: last ? 'collected' : 'awaiting-review', origin, outdated: undefined };
  }
  const outdated = `${basename(review.sidecar)} has changed since it was collected. Run collect.`;
  return { status: 'feedback-waiting', origin, outdated };
}

async function onChannel(review: FileReview): Promise<Progress> {
  const sent = await outstandingRound(review);
  if (!sent) return { status: 'collected', origin: review.record.last?.origin, outdated: undefined };
  throwIfUnanswered(sent);
  const origin = sent.id;
  const where = `Review ${sent.id} in ${sent.channel ?? review.record.sent?.channel}`;
  if (answerOf(sent))
    return { status: 'feedback-waiting', origin, outdated: `${where} has an answer. Run collect.` };
  const status = sent.status === 'escalated' ? 'collected' : 'awaiting-review';
  return {
    status,
    origin,
    outdated: `${where} is ${sent.status}, and is newer than the collected feedback.`,
  };
}
