import { isPlainObject, type Json } from '../content/json.ts';
import { claimsOf } from '../review/action.ts';
import { RETRY_KEY_PREFIX, SAME_ACTION_KEY_PREFIX, scopedKey } from '../review/indexes.ts';
import type { LastRound, Request, ReviewState } from '../review/state.ts';
import { ERASED_HASH, ERASED_TEXT, keptDetail } from './erased-text.ts';

/** Every field must be named, so that a new one does not compile until it is either kept or erased. */
type EveryField<T> = { [Name in keyof Required<T>]: T[Name] };

/** The key that equal actions share. It is a hash, and passes on to the next such action by its name. */
const SHARED_KEY = new RegExp(`^${SAME_ACTION_KEY_PREFIX}[0-9a-f]{64}(?::[0-9a-z]+)?$`);

/** A key's name may be a customer's address. Its digest stays taken, and no request has the empty fingerprint. */
function keyWithoutWords({ owner, key }: Request): Request['key'] {
  if (!key) return undefined;
  if (SHARED_KEY.test(key.name)) return { name: key.name, fingerprint: '' };
  const name = key.name.startsWith(RETRY_KEY_PREFIX) ? RETRY_KEY_PREFIX : '';
  return { name, fingerprint: '', scoped: key.scoped ?? scopedKey(owner, key.name) };
}

/**
 * A receipt's ids lead to the messages that must be cleared. A text with a space in it, such as a subject, is no id.
 * Other words go with the receipt itself, once it has served.
 */
function idsIn(receipt: Json): Json {
  if (typeof receipt === 'string') return /\s/.test(receipt) ? '' : receipt;
  if (Array.isArray(receipt)) return receipt.map(idsIn);
  if (!isPlainObject(receipt)) return receipt;
  return Object.fromEntries(Object.entries(receipt).map(([name, value]) => [name, idsIn(value)]));
}

const requestWithoutWords = ({ request, callback }: ReviewState): EveryField<Request> => ({
  content: ERASED_TEXT,
  hash: ERASED_HASH,
  key: keyWithoutWords(request),
  // Erasure withdraws a pending review, and its caller still waits to be told. The URL goes once it has served.
  callbackUrl: callback?.status === 'pending' ? request.callbackUrl : undefined,

  title: undefined,
  context: undefined,
  links: undefined,
  schema: undefined,
  optionalSchema: undefined,
  locked: undefined,
  recipients: undefined,
  findings: undefined,
  warnings: undefined,
  metadata: undefined,

  level: request.level,
  stages: request.stages,
  differentPeople: request.differentPeople,
  maxRounds: request.maxRounds,
  owner: request.owner,
  requestedBy: request.requestedBy,
  requester: request.requester,
  campaign: request.campaign,
  remindAfter: request.remindAfter,
  escalate: request.escalate,
  send: request.send,
});

/** Its receipts lead to the thread in which a stray message is looked for. */
const lastRoundWithoutWords = (last: LastRound, hasStray: boolean): EveryField<LastRound> => ({
  id: last.id,
  status: last.status,
  content: ERASED_TEXT,
  edits: [],
  addresses: last.addresses,
  reason: undefined,
  receipts: hasStray
    ? last.receipts.map(({ address, receipt }) => ({ address, receipt: idsIn(receipt) }))
    : [],
  commentCount: last.commentCount,
  answered: undefined,
});

/** What stays of an erased review: who asked whom, who decided what, and when. Applying it again changes nothing. */
export function withoutWords(state: ReviewState): EveryField<ReviewState> {
  const { rules, lastRound, action } = state;
  return {
    request: requestWithoutWords(state),
    hash: ERASED_HASH,
    rules: rules && { ...rules, matched: rules.matched.map(({ error: _error, ...rule }) => rule) },
    lastRound:
      lastRound &&
      lastRoundWithoutWords(
        lastRound,
        state.deliveries.some(({ stray }) => stray),
      ),
    editLog: state.editLog.map((entry) => ({ ...entry, edits: [] })),
    deliveries: state.deliveries.map(({ cause: _cause, receipt, ...delivery }) => ({
      ...delivery,
      // Without `shown`, its channel cannot update it.
      ...(receipt !== undefined && { receipt: delivery.shown ? idsIn(receipt) : null }),
    })),
    verdicts: state.verdicts.map(({ reason: _reason, ...verdict }) => verdict),
    handOvers: state.handOvers?.map((one) => ({ ...one, undone: one.undone && '' })),
    commands: claimsOf(state),
    action: action && { ...action, detail: keptDetail(action.detail) },

    edits: [],
    comments: [],
    secrets: undefined,
    held: undefined,
    unread: undefined,
    lapsed: undefined,
    reason: undefined,
    dispatch: undefined,

    format: state.format,
    id: state.id,
    version: state.version,
    revision: state.revision,
    createdAt: state.createdAt,
    deadline: state.deadline,
    status: state.status,
    round: state.round,
    revisedBy: state.revisedBy,
    laterRound: state.laterRound,
    knownToEarlier: state.knownToEarlier,
    stage: state.stage,
    roster: state.roster,
    extensions: state.extensions,
    closingUntil: state.closingUntil,
    endedAt: state.endedAt,
    keyFreed: state.keyFreed,
    claimedAt: state.claimedAt,
    announcedResults: state.announcedResults,
    toldSender: state.toldSender,
    announce: state.announce,
    announceHeldBack: state.announceHeldBack,
    callback: state.callback,
    erased: state.erased,
    audit: state.audit,
  };
}
