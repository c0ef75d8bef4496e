import { isUnsent, newsForSender } from '../sending/progress.ts';
import { reportDueAt } from './action.ts';
import { parkedBy, stillReached } from './hand-overs.ts';
import { isRefusedLate } from './late-words.ts';
import { personKey } from './person.ts';
import { canEscalate, isUnreachable } from './routing.ts';
import {
  mayHaveUnreadReplies,
  stageApprovalsAndHeld,
  stageDeliveries,
  type Delivery,
  type ReviewState,
  type StoredAction,
} from './state.ts';

/** Something that has yet to be done for a review. A lane is a queue; a process takes only the lanes of its own channels. */
export interface Work {
  /** `deadline`, `escalate`, `announce`, `announce-action`, `callback`, `give-up-callback`, `await-report`, `tell-earlier`, `send`, `tell-sender`, `deliver_N`, `remind_N` or `hear_N`. */
  name: string;
  lane: string;
  at: number;
}

export const DEADLINE_LANE = 'deadlines';
export const ANNOUNCE_LANE = 'webhook';
export const CALLBACK_LANE = 'callbacks';
export const SENDING_LANE = 'sending';

/** How long an update, a reminder, a webhook or a callback is tried before it is given up. */
export const RETRY_FOR = 24 * 3_600_000;

/** Campaigns have a lane of their own, so that a long one never holds up a single review. */
export function channelLanes(channel: string): [single: string, campaign: string] {
  return [`deliveries-${channel}`, `campaigns-${channel}`];
}

type DeliveryStep = 'present' | 'recover' | 'catch-up' | 'update';

/** The next thing that one delivery needs. One job does them all in turn, so that they never race. */
export function nextStep(state: ReviewState, delivery: Delivery): DeliveryStep | undefined {
  const { status, role, stage, stray, shown, listens, receipt, enrolled } = delivery;
  const asking = state.status === 'pending' && stage === state.stage;
  // A parked delivery is still enrolled, since that is what asks the deputies and the other approvers.
  const isWanted =
    (asking && !(enrolled && parkedBy(state, delivery))) || (role === 'notice' && !state.erased);
  if (status === 'sending' && receipt === undefined && isWanted) return 'present';
  if (stray) return 'recover';
  if (asking && listens && state.closingUntil !== undefined) return 'catch-up';
  return shown && shown.revision < state.revision ? 'update' : undefined;
}

/** The outbox. It follows from the state alone, so an entry stays until its work is done. */
export function dueWork(state: ReviewState): Work[] {
  const work: Work[] = [];
  const { campaign, remindAfter, escalate } = state.request;
  const running = state.status === 'pending' && state.closingUntil === undefined;
  const approved = stageApprovalsAndHeld(state).map(({ person }) => personKey(person));

  for (const [number, delivery] of state.deliveries.entries()) {
    const { channel, since, deliveredAt, status, stage, reminded } = delivery;
    if (channel === undefined) continue;
    const lane = channelLanes(channel)[campaign === undefined ? 0 : 1];
    if (nextStep(state, delivery)) work.push({ name: `deliver_${number}`, lane, at: since });
    // Somebody's approval waits for this, so it never queues behind a campaign.
    if (state.unread?.deliveries.includes(number))
      work.push({ name: `hear_${number}`, lane: channelLanes(channel)[0], at: state.unread.since });

    const awaited =
      status === 'delivered' &&
      stage === state.stage &&
      (stillReached(state, delivery)?.some((key) => !approved.includes(key)) ?? true);
    if (running && remindAfter && awaited && !reminded) {
      work.push({ name: `remind_${number}`, lane, at: (deliveredAt ?? since) + remindAfter });
    }
  }

  const deliveries = stageDeliveries(state);
  if (running && escalate && deliveries[0] && canEscalate(state)) {
    work.push({ name: 'escalate', lane: DEADLINE_LANE, at: deliveries[0].since + escalate.after });
  }
  const ending = endingTime(state);
  if (ending !== null) work.push({ name: 'deadline', lane: DEADLINE_LANE, at: ending });
  if (state.knownToEarlier && state.knownToEarlier !== state.status)
    work.push({ name: 'tell-earlier', lane: DEADLINE_LANE, at: state.endedAt ?? state.createdAt });
  if (state.announce && state.endedAt !== undefined)
    work.push({ name: 'announce', lane: ANNOUNCE_LANE, at: state.endedAt });
  if (state.callback?.status === 'pending' && state.endedAt !== undefined)
    work.push(
      { name: 'callback', lane: CALLBACK_LANE, at: state.endedAt },
      // Every process takes this lane, so a callback also ends after the operator has turned callbacks off.
      { name: 'give-up-callback', lane: DEADLINE_LANE, at: state.endedAt + RETRY_FOR },
    );
  if (state.request.send) work.push(...sendingWork(state));
  return state.action ? [...work, ...actionWork(state, state.action)] : work;
}

function sendingWork(state: ReviewState): Work[] {
  const { endedAt = 0, dispatch, action, toldSender } = state;
  // A late rejection does not wait for the next retry.
  const retryAt = isRefusedLate(state) ? undefined : dispatch?.retryAt;
  if (isUnsent(state)) return [{ name: 'send', lane: SENDING_LANE, at: retryAt ?? endedAt }];
  const isTold = [undefined, toldSender].includes(newsForSender(state));
  return isTold ? [] : [{ name: 'tell-sender', lane: SENDING_LANE, at: action?.at ?? endedAt }];
}

function actionWork(state: ReviewState, { status, results, at }: StoredAction): Work[] {
  const work: Work[] = [];
  const reportDue = reportDueAt(state);
  if (reportDue !== undefined) work.push({ name: 'await-report', lane: DEADLINE_LANE, at: reportDue });
  // After `review.ended`, so that the receiver gets them in order.
  if (!state.announce && status !== 'claimed' && results > (state.announcedResults ?? Infinity))
    work.push({ name: 'announce-action', lane: ANNOUNCE_LANE, at });
  return work;
}

function endingTime(state: ReviewState): number | null {
  if (state.status !== 'pending') return null;
  if (isUnreachable(state)) return state.createdAt;
  return (mayHaveUnreadReplies(state) ? state.closingUntil : undefined) ?? state.deadline;
}
