import type { z } from 'zod';
import type { Refusal, ReviewEvent } from './events.ts';
import { samePerson, type Person } from './person.ts';
import {
  isStageReached,
  openObjections,
  type Delivery,
  type ReviewState,
  type Settlement,
  type StoredComment,
} from './state.ts';
import type { SubmissionFields } from './submission.ts';

export type Act = z.output<typeof SubmissionFields>;

export const MAX_COMMENTS = 2000;

/** An objection raised at a later stage is for that stage to settle, so it does not hold up the ones before. */
export function blockingObjections(state: ReviewState): StoredComment[] {
  return openObjections(state).filter((comment) => isStageReached(state, comment));
}

/** The objections that this act settles: by name, or because their author approves a later round without repeating them. */
export function settle(
  state: ReviewState,
  person: Person,
  { verdict, resolve = [], waive, repeat = [] }: Act,
  visible: (comment: StoredComment) => boolean,
): ReviewEvent[] | Refusal {
  if (waive && waive.reason === '')
    return { code: 'reason-needed', message: 'Give a reason for waiving the objection.' };
  const known = state.comments.filter(visible);
  const unknown = [...resolve, ...(waive?.ids ?? [])].find(
    (id) => !known.some((comment) => comment.id === id),
  );
  if (unknown !== undefined)
    return { code: 'invalid', message: `This review has no objection ${unknown.slice(0, 20)}.` };

  function settlementOf({ id, author, round }: StoredComment): Settlement | undefined {
    if (resolve.includes(id)) return { how: 'resolved', by: person.name };
    if (waive?.ids.includes(id)) return { how: 'waived', by: person.name, reason: waive.reason };
    const answered =
      verdict === 'approve' && round < state.round && samePerson(author, person) && !repeat.includes(id);
    return answered ? { how: 'answered', by: person.name } : undefined;
  }

  return openObjections(state).flatMap((comment): ReviewEvent[] => {
    const settlement = settlementOf(comment);
    return settlement ? [{ type: 'settled', actor: person, comment: comment.id, settlement }] : [];
  });
}

export function commentCount({ comments, lastRound, round }: ReviewState): number {
  return (lastRound?.commentCount ?? 0) + comments.filter((comment) => comment.round === round).length;
}

/** Who wrote something, where and when. */
export type Writer = Pick<StoredComment, 'author' | 'via' | 'address' | 'stage' | 'stampedAt'>;

export const writerAt = (
  { address, outside, stage }: Delivery,
  author: Person,
  stampedAt?: number,
): Writer => ({
  author,
  address,
  stage,
  via: outside ? address : undefined,
  stampedAt,
});

export function addComments(
  state: ReviewState,
  writer: Writer,
  comments: (NonNullable<Act['comments']>[number] & Pick<StoredComment, 'remark' | 'late'>)[],
  now: number,
): ReviewEvent[] {
  return comments.map(({ severity, text, anchor, remark, late }, index) => ({
    type: 'commented',
    actor: writer.author,
    comment: {
      id: `c${commentCount(state) + index + 1}`,
      severity,
      text,
      ...(anchor && { anchor }),
      ...writer,
      round: state.round,
      at: now,
      remark,
      late,
    },
  }));
}
