import type { ReviewEvent } from './events.ts';
import type { Delivery, ReviewState } from './state.ts';

const VISIBLE = new Set<ReviewEvent['type']>([
  'edited',
  'commented',
  'settled',
  'decided',
  'stage-passed',
  'ended',
]);

export function evolveAll(state: ReviewState, events: readonly ReviewEvent[], now: number): ReviewState {
  return events.reduce((next, event) => evolve(next, event, now), state);
}

export function evolve(state: ReviewState, event: ReviewEvent, now: number): ReviewState {
  const visible = VISIBLE.has(event.type) || event.type === 'delivery-failed';
  return { ...state, ...changesOf(state, event, now), revision: state.revision + (visible ? 1 : 0) };
}

function changesOf(state: ReviewState, event: ReviewEvent, now: number): Partial<ReviewState> {
  switch (event.type) {
    case 'opened':
    case 'noted':
      return {};
    case 'routed':
      return { deliveries: [...state.deliveries, event.delivery] };
    case 'looked-up': {
      const kept = state.roster.filter(({ name }) => !event.roster.some((entry) => entry.name === name));
      return { roster: [...kept, ...event.roster] };
    }
    case 'closing':
      return { closingUntil: event.until };
    case 'accepted':
      return { commands: [...state.commands, event.command] };
    case 'edited':
      return {
        hash: event.hash,
        edits: event.total,
        editLog: [...state.editLog, { person: event.actor, stage: state.stage, at: now, edits: event.edits }],
        verdicts: state.verdicts.filter(({ stage }) => stage !== state.stage),
      };
    case 'commented':
      return { comments: [...state.comments, event.comment] };
    case 'settled':
      return {
        comments: state.comments.map((one) =>
          one.id === event.comment ? { ...one, settled: event.settlement } : one,
        ),
      };
    case 'decided':
      return { verdicts: [...state.verdicts, event.verdict] };
    case 'stage-passed':
      return { stage: state.stage + 1 };
    case 'ended': {
      const seen = state.verdicts.length > 0 || state.deliveries.some(({ status }) => status === 'delivered');
      const keyFreed = event.status === 'channel-unreachable' && !seen ? true : undefined;
      return { status: event.status, endedAt: now, reason: event.reason, keyFreed };
    }
    case 'revised':
      return { revisedBy: event.by };
    case 'claimed':
      return { claimedAt: now };
    case 'announced':
      return { announce: false };
    default:
      return {
        deliveries: state.deliveries.map((delivery, number) =>
          number === event.delivery ? { ...delivery, ...deliveryChangesOf(delivery, event, now) } : delivery,
        ),
      };
  }
}

function deliveryChangesOf(
  { shown }: Delivery,
  event: Extract<ReviewEvent, { delivery: number }>,
  now: number,
): Partial<Delivery> {
  switch (event.type) {
    case 'enrolled':
      return { enrolled: true, reach: event.reach };
    case 'outside-known':
      return { outside: event.outside };
    case 'attempted':
      return { stray: true };
    case 'attempt-failed':
      return { failingSince: event.failingSince, cause: event.cause };
    case 'delivered':
      return {
        status: 'delivered',
        deliveredAt: now,
        receipt: event.receipt,
        shown: event.shown && { ...event.shown, at: now },
        listens: event.listens || undefined,
        stray: undefined,
        failingSince: undefined,
        cause: undefined,
      };
    case 'recovered':
      return {
        stray: undefined,
        ...(event.receipt !== undefined && {
          receipt: event.receipt,
          shown: { revision: -1, hash: '', at: now },
        }),
      };
    case 'delivery-failed':
      return { status: 'failed', cause: event.cause, failingSince: undefined, listens: undefined };
    case 'shown':
      return {
        ...(event.receipt !== undefined && { receipt: event.receipt }),
        shown:
          shown?.hash === event.hash
            ? { ...shown, revision: event.revision }
            : { revision: event.revision, hash: event.hash, at: now, replaced: true },
      };
    case 'reminded':
      return { reminded: true };
    case 'caught-up':
      return { listens: undefined };
  }
}
