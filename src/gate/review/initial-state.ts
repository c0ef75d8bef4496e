import { counted } from '../text/format.ts';
import type { Actor, ReviewEvent } from './events.ts';
import { evolveAll } from './evolve.ts';
import { commentCount } from './objections.ts';
import { nextRoutes, routeTo } from './routing.ts';
import { FORMAT, openObjections, type LastRound, type Request, type ReviewState } from './state.ts';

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
    stage: 0,
    hash: request.hash,
    edits: [],
    editLog: [],
    deliveries: [],
    roster: last?.roster ?? [],
    verdicts: [],
    comments: last ? openObjections(last) : [],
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

function toLastRound(last: ReviewState): LastRound {
  const receipts = new Map(last.lastRound?.receipts.map(({ address, receipt }) => [address, receipt]));
  for (const { address, receipt } of last.deliveries)
    if (receipt !== undefined) receipts.set(address, receipt);
  return {
    id: last.id,
    status: last.status,
    content: last.request.content,
    edits: last.edits,
    addresses: last.deliveries.filter(({ status }) => status === 'delivered').map(({ address }) => address),
    reason: last.reason,
    receipts: [...receipts].map(([address, receipt]) => ({ address, receipt })),
    commentCount: commentCount(last),
  };
}

/** Whether a revision only sends a rejected draft again. */
export function repeatsRejection(last: ReviewState, hash: string): boolean {
  return last.status === 'rejected' && (hash === last.request.hash || hash === last.hash);
}
