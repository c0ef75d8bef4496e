import { counted } from '../text/format.ts';
import type { Actor, ReviewEvent } from './events.ts';
import { evolveAll } from './evolve.ts';
import { secretsAtOpening } from './masking.ts';
import { commentCount } from './objections.ts';
import { nextRoutes, routeTo } from './routing.ts';
import {
  currentContent,
  FORMAT,
  isObjection,
  type LastRound,
  type Request,
  type ReviewState,
  type StoredComment,
} from './state.ts';

interface Opening {
  id: string;
  request: Request;
  actor: Actor;
  timeout: number;
  internal: boolean;
  announce: boolean;
  last?: ReviewState | undefined;
}

/** A review before anything has happened to it, and the events that open it. */
export function initialState(opening: Opening, now: number): { state: ReviewState; events: ReviewEvent[] } {
  const { id, request, timeout, internal, last } = opening;
  const state: ReviewState = {
    format: FORMAT,
    id,
    version: 0,
    revision: 0,
    request,
    createdAt: now,
    deadline: timeout === 0 || internal ? null : now + timeout,
    status: 'pending',
    // A round that nobody ever saw is not counted.
    round: last?.keyFreed ? last.round : (last?.round ?? 0) + 1,
    lastRound: last?.keyFreed ? last.lastRound : last && toLastRound(last),
    knownToEarlier: last && 'nothing',
    stage: 0,
    hash: request.hash,
    edits: [],
    editLog: [],
    secrets: secretsAtOpening(request, last),
    deliveries: [],
    roster: last?.roster ?? [],
    verdicts: [],
    comments: last ? carriedComments(last) : [],
    commands: [],
    announce: opening.announce || undefined,
    audit: { length: 0, head: '' },
  };
  return { state, events: [{ type: 'opened', actor: opening.actor }, ...firstEvents(state, internal, now)] };
}

function firstEvents(state: ReviewState, internal: boolean, now: number): ReviewEvent[] {
  const { maxRounds, escalate } = state.request;
  if (internal) return [{ type: 'ended', status: 'internal' }];
  if (state.round <= maxRounds) return nextRoutes(state, now);

  const reason = `The cap of ${counted(maxRounds, 'round')} is used up. A person has to take this over.`;
  const ended: ReviewEvent[] = [{ type: 'ended', status: 'escalated', reason }];
  return [...ended, ...(escalate ? routeTo(evolveAll(state, ended, now), escalate.to, 'notice', now) : [])];
}

const wasAnswered = ({ verdicts, editLog, comments, round }: ReviewState): boolean =>
  verdicts.length + editLog.length > 0 ||
  comments.some((comment) => comment.round === round && !comment.late);

/** A round starts with the open objections, every remark, and the other comments of the last round that was answered. */
function carriedComments(last: ReviewState): StoredComment[] {
  const since = wasAnswered(last) ? last.round : 0;
  return last.comments
    .filter((one) => (isObjection(one) ? !one.settled : one.remark || one.round >= since))
    .map((one) => ({ ...one, late: undefined }));
}

function toLastRound(last: ReviewState): LastRound {
  const receipts = new Map(last.lastRound?.receipts.map(({ address, receipt }) => [address, receipt]));
  for (const { address, receipt } of last.deliveries)
    if (receipt !== undefined) receipts.set(address, receipt);
  const addresses = last.deliveries
    .filter(({ status }) => status === 'delivered')
    .map(({ address }) => address);
  const editLog = last.editLog.map(({ person, edits }) => ({ person, edits }));
  return {
    id: last.id,
    status: last.status,
    content: last.request.content,
    edits: last.edits,
    addresses,
    reason: last.reason,
    receipts: [...receipts].map(([address, receipt]) => ({ address, receipt })),
    commentCount: commentCount(last),
    // An agent that revises twice must not hide a change in the round that nobody read.
    answered: wasAnswered(last)
      ? { round: last.round, content: currentContent(last), editLog, addresses }
      : last.lastRound?.answered,
  };
}

/** Whether a revision only sends a rejected draft again. */
export function repeatsRejection(last: ReviewState, hash: string): boolean {
  return last.status === 'rejected' && (hash === last.request.hash || hash === last.hash);
}
