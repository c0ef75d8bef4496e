import { applyEdits } from '../content/feedback/apply.ts';
import { withoutWords } from '../erasure/without-words.ts';
import type { ReviewEvent } from './events.ts';
import { secretsAfterEdit } from './masking.ts';
import { samePerson, type Person } from './person.ts';
import type { Delivery, Remark, ReviewState, StoredComment } from './state.ts';

const VISIBLE = new Set<ReviewEvent['type']>([
  'edited',
  'rules-applied',
  'commented',
  'settled',
  'remarks-confirmed',
  'approval-held',
  'approval-lapsed',
  'decided',
  'delivery-failed',
  'later-round',
  'stage-passed',
  'handed-over',
  'hand-over-undone',
  'extended',
  'ended',
  'acted',
  'erased',
]);

const NOTHING_HELD = { held: undefined, unread: undefined };

export function evolveAll(state: ReviewState, events: readonly ReviewEvent[], now: number): ReviewState {
  return events.reduce((next, event) => evolve(next, event, now), state);
}

export function evolve(state: ReviewState, event: ReviewEvent, now: number): ReviewState {
  // A first claim redraws nothing: its report follows in a moment.
  const visible = VISIBLE.has(event.type) || (event.type === 'claimed' && state.action !== undefined);
  const next = { ...state, ...changesOf(state, event, now), revision: state.revision + (visible ? 1 : 0) };
  // After every event, so that no late receipt, report or error brings words back.
  return next.erased ? withoutWords(next) : next;
}

function changesOf(state: ReviewState, event: ReviewEvent, now: number): Partial<ReviewState> {
  switch (event.type) {
    case 'opened':
    case 'noted':
    case 'replies-unread':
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
        secrets: secretsAfterEdit(state, applyEdits(state.request.content, event.total)),
        editLog: [...state.editLog, { person: event.actor, stage: state.stage, at: now, edits: event.edits }],
        verdicts: state.verdicts.filter(({ stage }) => stage !== state.stage),
      };
    case 'rules-applied':
      return { rules: event.rules };
    case 'commented':
      return { comments: [...state.comments, event.comment] };
    case 'settled':
      return {
        comments: state.comments.map((one) =>
          one.id === event.comment ? { ...one, settled: event.settlement } : one,
        ),
      };
    case 'remarks-confirmed':
      return changeRemarks(state, event.comments, ({ confirmedBy, cleared }, { author }) => ({
        confirmedBy: [...confirmedBy, event.actor],
        cleared: event.asColleague || samePerson(author, event.actor) || cleared,
      }));
    case 'remarks-quoted':
      return changeRemarks(state, event.comments, ({ quotedTo = [] }) => ({
        quotedTo: [...quotedTo, { person: event.person, command: event.command, at: now }],
      }));
    case 'approval-held':
      return { held: [...(withoutHeld(state, event.actor).held ?? []), event.held] };
    case 'approval-lapsed':
      return {
        ...withoutHeld(state, event.lapsed.verdict.person),
        lapsed: [...(state.lapsed ?? []), event.lapsed],
      };
    case 'reading-wanted': {
      const deliveries = [...new Set([...(state.unread?.deliveries ?? []), ...event.deliveries])];
      return { unread: { deliveries, command: event.command, since: state.unread?.since ?? now } };
    }
    case 'replies-read': {
      const deliveries = state.unread?.deliveries.filter((number) => number !== event.delivery) ?? [];
      return {
        unread: state.unread && deliveries.length > 0 ? { ...state.unread, deliveries } : undefined,
        ...changesOf(state, { type: 'read-failed', delivery: event.delivery, since: undefined }, now),
      };
    }
    case 'decided':
      return { ...withoutHeld(state, event.actor), verdicts: [...state.verdicts, event.verdict] };
    case 'stage-passed':
      return { ...NOTHING_HELD, stage: state.stage + 1 };
    case 'handed-over':
      return { handOvers: [...(state.handOvers ?? []), event.handOver] };
    case 'hand-over-undone':
      return {
        handOvers: state.handOvers?.map((one, number) =>
          number === event.number ? { ...one, undone: event.cause } : one,
        ),
      };
    case 'extended':
      return {
        deadline: state.deadline === null ? null : state.deadline + event.extension.by,
        extensions: [...(state.extensions ?? []), event.extension],
      };
    case 'ended': {
      const seen = state.verdicts.length > 0 || state.deliveries.some(({ status }) => status === 'delivered');
      const keyFreed = event.status === 'channel-unreachable' && !seen ? true : undefined;
      return { ...NOTHING_HELD, status: event.status, endedAt: now, reason: event.reason, keyFreed };
    }
    case 'key-passed-on': {
      const { key } = state.request;
      return { request: { ...state.request, key: key && { ...key, name: `${key.name}:${state.id}` } } };
    }
    case 'revised':
      return { revisedBy: event.by };
    case 'erased':
      return { erased: event.erasure };
    case 'later-round':
      return { laterRound: event.round };
    case 'told-earlier':
      return { knownToEarlier: event.status };
    case 'claimed': {
      const results = state.action?.results ?? 0;
      return { claimedAt: now, action: { status: 'claimed', at: now, byGate: event.byGate, results } };
    }
    case 'acted': {
      const { status, detail } = event;
      const results = (state.action?.results ?? 0) + (status === 'claimed' ? 0 : 1);
      return {
        action: { status, detail, at: now, byGate: state.action?.byGate, results },
        ...(status === 'released' && { claimedAt: undefined }),
      };
    }
    case 'action-announced':
      return { announcedResults: event.results };
    case 'dispatched':
      return { dispatch: event.dispatch };
    case 'told-sender':
      return { toldSender: event.news };
    case 'announced':
      return { announce: false, ...(event.heldBack && { announceHeldBack: true }) };
    case 'called-back':
      return { callback: event.callback };
    default:
      return {
        deliveries: state.deliveries.map((delivery, number) =>
          number === event.delivery ? { ...delivery, ...deliveryChangesOf(delivery, event, now) } : delivery,
        ),
      };
  }
}

function withoutHeld(state: ReviewState, person: Person): Partial<ReviewState> {
  const held = state.held?.filter(({ verdict }) => !samePerson(verdict.person, person)) ?? [];
  return held.length > 0 ? { held } : NOTHING_HELD;
}

function changeRemarks(
  { comments }: ReviewState,
  ids: string[],
  change: (remark: Remark, comment: StoredComment) => Partial<Remark>,
): Partial<ReviewState> {
  return {
    comments: comments.map((one) =>
      one.remark && ids.includes(one.id)
        ? { ...one, remark: { ...one.remark, ...change(one.remark, one) } }
        : one,
    ),
  };
}

function deliveryChangesOf(
  { shown }: Delivery,
  event: Exclude<Extract<ReviewEvent, { delivery: number }>, { type: 'replies-read' | 'replies-unread' }>,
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
      return {
        status: 'failed',
        failedAt: now,
        cause: event.cause,
        failingSince: undefined,
        listens: undefined,
      };
    case 'shown':
      return {
        ...(event.receipt !== undefined && { receipt: event.receipt }),
        shown:
          shown?.hash === event.hash
            ? { ...shown, revision: event.revision }
            : { revision: event.revision, hash: event.hash, at: now, replaced: true },
      };
    case 'read-failed':
      return { unreadableSince: event.since };
    case 'reminded':
      return { reminded: true };
    case 'caught-up':
      return { listens: undefined };
  }
}
