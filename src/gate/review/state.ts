import { ATTACHMENTS_PATH, hasAttachments } from '../content/attachments.ts';
import { applyEdits, type Edit } from '../content/feedback/apply.ts';
import type { Json } from '../content/json.ts';
import type { Secret } from '../content/secrets/find-secrets.ts';
import type { Extension, HandOver } from '../cover/stored.ts';
import type { Erasure } from '../erasure/erased-text.ts';
import type { Action, Callback, Comment, Finding, GateLevel, Link, Status, Verdict } from '../gate.ts';
import type { Dispatch } from '../sending/dispatch.ts';
import type { Person } from './person.ts';
import type { Route, RulesInForce, Stage } from './stage.ts';

/** The version of everything that a store holds. An older store is upgraded, and a newer one refused untouched. */
export const FORMAT = 2;

/** What the caller asked for. It never changes. */
export interface Request {
  content: Json;
  hash: string;
  /** `none` is stored only when a rule has denied it. */
  level: GateLevel;
  /** The caller's own. `stagesOf` gives those in force. */
  stages: Stage[];
  differentPeople?: true | undefined;
  maxRounds: number;
  /** The name of the API key. Absent for a caller that holds the store itself. */
  owner?: string | undefined;
  /** Erasure leaves only `scoped`, the `scopedKey` of the name. */
  key?: { name: string; fingerprint: string; scoped?: string } | undefined;
  title?: string | undefined;
  context?: string | undefined;
  links?: Link[] | undefined;
  /** The JSON Schema of the whole content. */
  schema?: Json | undefined;
  /** The schema is a tool's own, so a revision that does not fit it goes without. */
  optionalSchema?: true | undefined;
  requestedBy?: string | undefined;
  /** `requestedBy`, normalised. Older records lack it: see `withRequester`. */
  requester?: string | undefined;
  campaign?: string | undefined;
  locked?: string[] | undefined;
  recipients?: string[] | undefined;
  findings?: Finding[] | undefined;
  remindAfter?: number | undefined;
  escalate?: { after: number; to: Route } | undefined;
  warnings?: string[] | undefined;
  /** The gate sends the approved content itself. */
  send?: true | undefined;
  /** Normalised. It may hold a secret, so nothing shows or logs it. */
  callbackUrl?: string | undefined;
  /** The caller's own, which reviewers never see. */
  metadata?: NonNullable<Json> | undefined;
}

/** The review as sent to one address. Its number is its place in `deliveries`. */
export interface Delivery {
  stage: number;
  address: string;
  channel?: string | undefined;
  /** `approver` goes to a named approver's mailbox, a deputy or a remark's author. `notice` only says that the round cap is used up. */
  role: 'route' | 'approver' | 'escalation' | 'notice';
  status: 'sending' | 'delivered' | 'failed';
  since: number;
  /**
   * Whether its readers are outside the organisation, stored so that a process without the channel agrees. It is true
   * until the channel has said. Where it is absent, the internal domains decide for a mailbox.
   */
  outside?: boolean | undefined;
  /** Set once the channel is known to be able to meet the approvers and the quorum. */
  enrolled?: true | undefined;
  /** The `personKey` of each person who can decide here. Absent where any member may. */
  reach?: string[] | undefined;
  /** An attempt began and left no receipt, so a message may be out. */
  stray?: boolean | undefined;
  failingSince?: number | undefined;
  failedAt?: number | undefined;
  /** Since when its replies cannot be read, for a reason other than a rate limit. */
  unreadableSince?: number | undefined;
  cause?: string | undefined;
  receipt?: Json | undefined;
  deliveredAt?: number | undefined;
  /** The `revision` and text that this delivery shows, since when, and whether that text replaced another. */
  shown?: { revision: number; hash: string; at: number; replaced?: true | undefined } | undefined;
  /** Its channel can read replies that came while nobody listened. */
  listens?: boolean | undefined;
  reminded?: true | undefined;
}

export interface Settlement {
  how: 'answered' | 'resolved' | 'waived';
  by: string;
  reason?: string | undefined;
}

export interface StoredComment extends Omit<Comment, 'by'> {
  /** `c1`, `c2`, …, and the same in every later round. */
  id: string;
  author: Person;
  round: number;
  stage: number;
  at: number;
  /** The outside address at which it was written, whose readers may see it. */
  via?: string | undefined;
  /** The address at which it was written, outside or not. */
  address?: string | undefined;
  /** When the channel's server received it. */
  stampedAt?: number | undefined;
  settled?: Settlement | undefined;
  remark?: Remark | undefined;
  /** It came after this round had ended. `refusal` if it rejects or objects. */
  late?: 'remark' | 'refusal' | undefined;
}

/** Marks a comment that decides nothing. Nobody approves until they have confirmed that they read it. */
export interface Remark {
  confirmedBy: Person[];
  /** Its author or a colleague has confirmed it, so it no longer holds an outsider, who may not read it. */
  cleared?: true | undefined;
  /** It came with an approval. Only the rest of that quorum confirm it: later stages find it in their request. */
  withApproval?: true | undefined;
  /** The refusals that quoted it, on a channel where a repeated approval confirms. */
  quotedTo?: { person: Person; command: string; at: number }[] | undefined;
}

export interface StoredVerdict {
  person: Person;
  verdict: Verdict;
  stage: number;
  at: number;
  /** As on a comment. */
  via?: string | undefined;
  address?: string | undefined;
  reason?: string | undefined;
}

/** An approval that waits for replies to be read, or for a colleague to confirm a remark that its giver may not read. */
export interface HeldApproval {
  verdict: StoredVerdict;
  delivery: number;
  /** As on a comment. */
  stampedAt?: number | undefined;
}

/** An approval that no longer counts, because of what `by` did. */
export interface LapsedApproval {
  verdict: StoredVerdict;
  cause: 'edit' | 'remark' | 'rule' | 'revoked';
  by: Person;
}

/** The newest round, as an earlier one knows it. */
export interface LaterRound {
  id: string;
  round: number;
  status: Status;
  statusText: string;
  /** When it opened or ended. */
  at: number;
}

/** A round that somebody answered, with its text as they left it. */
export interface AnsweredRound {
  round: number;
  content: Json;
  /** Who changed what. The editor is unknown for a round of format 1. */
  editLog: { person?: Person; edits: Edit[] }[];
  addresses: string[];
}

/** What a round knows about the one before it. */
export interface LastRound {
  id: string;
  status: Status;
  /** The draft as the agent sent it. */
  content: Json;
  edits: Edit[];
  /** Where it was delivered. */
  addresses: string[];
  reason?: string | undefined;
  /** The latest receipt at each address in any earlier round, so that this one lands in the same thread. */
  receipts: { address: string; receipt: Json }[];
  commentCount: number;
  /** The last round that anyone answered, which may be an earlier one. */
  answered?: AnsweredRound | undefined;
}

/** What became of the approval, since its latest claim. */
export interface StoredAction {
  status: Action['status'];
  detail?: string | undefined;
  at: number;
  /** The gate holds the claim and sends the mail itself, so no agent may report. */
  byGate?: true | undefined;
  /** How many results have been recorded, over all claims. */
  results: number;
}

export interface ReviewState {
  format: typeof FORMAT;
  id: string;
  /** Goes up with every write. The store refuses a write that is based on an older version. */
  version: number;
  /** Goes up with every change that reviewers can see. */
  revision: number;
  request: Request;
  /** Absent until a policy has seen the review. */
  rules?: RulesInForce | undefined;
  createdAt: number;
  deadline: number | null;
  status: Status;
  round: number;
  lastRound?: LastRound | undefined;
  revisedBy?: string | undefined;
  laterRound?: LaterRound | undefined;
  /** The status that the earlier rounds know this one to have. Absent where they need not be told. */
  knownToEarlier?: Status | 'nothing' | undefined;
  stage: number;
  /** The hash of the current text. */
  hash: string;
  /** The edits from the original to the current text. */
  edits: Edit[];
  /** Each reviewer's edits, relative to the text before them. */
  editLog: { person: Person; stage: number; at: number; edits: Edit[] }[];
  /** The credentials in any text of this round or an earlier one, which some channels show masked. */
  secrets?: Secret[] | undefined;
  deliveries: Delivery[];
  /** The people behind each approver and the requester, as last looked up. */
  roster: { name: string; people: Person[] }[];
  /** An edit removes the current stage's verdicts. */
  verdicts: StoredVerdict[];
  held?: HeldApproval[] | undefined;
  /** The deliveries whose replies must be read before a held approval counts, and the command that last asked for it. */
  unread?: { deliveries: number[]; command: string; since: number } | undefined;
  lapsed?: LapsedApproval[] | undefined;
  /** Those of earlier rounds too, oldest first. */
  handOvers?: HandOver[] | undefined;
  extensions?: Extension[] | undefined;
  comments: StoredComment[];
  /** The ids of accepted commands, so that a retry is recognised. */
  commands: string[];
  /** After the deadline: until when replies that were sent in time are still read. */
  closingUntil?: number | undefined;
  endedAt?: number | undefined;
  reason?: string | undefined;
  keyFreed?: true | undefined;
  /** Absent again once the claim is released. */
  claimedAt?: number | undefined;
  /** Absent until the first claim, and for a claim of format 1 that nobody has reported on. */
  action?: StoredAction | undefined;
  /** How many of the action's `results` the webhook knows. Absent if it does not take `review.acted`. */
  announcedResults?: number | undefined;
  dispatch?: Dispatch | undefined;
  /** The last `newsForSender` that has been dealt with. */
  toldSender?: string | undefined;
  /** The outcome has yet to reach the webhook. */
  announce?: boolean | undefined;
  /** An import dropped that post, which may have gone out since the backup. */
  announceHeldBack?: true | undefined;
  /** Present if it was opened with a `callbackUrl`. */
  callback?: Callback | undefined;
  /** Its words are gone for good, and it gives no result. */
  erased?: Erasure | undefined;
  audit: { length: number; head: string };
}

export function currentContent(state: ReviewState): Json {
  return applyEdits(state.request.content, state.edits);
}

export function lockedPaths({ request: { locked = [], content }, rules }: ReviewState): string[] {
  const byRules = rules?.matched.flatMap(({ lock }) => lock) ?? [];
  return [...locked, ...new Set(byRules), ...(hasAttachments(content) ? [ATTACHMENTS_PATH] : [])];
}

export const stagesOf = ({ request, rules }: ReviewState): Stage[] => rules?.stages ?? request.stages;

/** Whether the stage at which a comment was written has come. A later round may have fewer, and then its last one counts. */
export const isStageReached = (state: ReviewState, { stage }: StoredComment): boolean =>
  Math.min(stage, stagesOf(state).length - 1) <= state.stage;

export function currentStage(state: ReviewState): Stage {
  return stagesOf(state)[state.stage] ?? { routes: [], quorum: 1 };
}

/** The deliveries that ask for the current stage's decision. */
export function stageDeliveries(state: ReviewState): Delivery[] {
  return state.deliveries.filter(({ stage, role }) => stage === state.stage && role !== 'notice');
}

export function stageApprovals(state: ReviewState): Person[] {
  return state.verdicts
    .filter(({ stage, verdict }) => stage === state.stage && verdict === 'approved')
    .map(({ person }) => person);
}

/** The approvals given at this stage, whether they count or are held. */
export function stageApprovalsAndHeld({ verdicts, held = [], stage }: ReviewState): StoredVerdict[] {
  return [...verdicts, ...held.map(({ verdict }) => verdict)].filter(
    (one) => one.stage === stage && one.verdict === 'approved',
  );
}

export function isObjection(comment: Pick<Comment, 'severity'>): boolean {
  return comment.severity === 'blocker' || comment.severity === 'major';
}

export function openObjections(state: ReviewState): StoredComment[] {
  return state.comments.filter((comment) => isObjection(comment) && !comment.settled);
}

export function isApproved(status: Status): boolean {
  return status === 'approved' || status === 'auto-approved' || status === 'internal';
}

export function isOverdue(state: ReviewState, now: number): boolean {
  return state.status === 'pending' && state.deadline !== null && now >= state.deadline;
}

export function mayHaveUnreadReplies(state: ReviewState): boolean {
  return state.unread !== undefined || stageDeliveries(state).some(({ listens }) => listens);
}
