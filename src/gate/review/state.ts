import { ATTACHMENTS_PATH, hasAttachments } from '../content/attachments.ts';
import { applyEdits, type Edit } from '../content/feedback/apply.ts';
import type { Json } from '../content/json.ts';
import { InvalidConfigError } from '../errors.ts';
import type { Comment, Finding, Status, Verdict } from '../gate.ts';
import type { Person } from './person.ts';

/** The version of everything that a store holds. An older store is upgraded, and a newer one refused untouched. */
export const FORMAT = 2;

/** An address with the channel that serves it, or with the reason that none does. For `outside`, see `Delivery`. */
export type Route =
  | { address: string; channel: string; fault?: never; outside?: true }
  | { address: string; channel?: never; fault: string; outside?: never };

export interface Stage {
  /** The stage's channel, then its fallbacks. */
  routes: Route[];
  approvers?: string[] | undefined;
  quorum: number;
}

/** What the caller asked for. It never changes. */
export interface Request {
  content: Json;
  hash: string;
  level: 'external' | 'all';
  stages: Stage[];
  maxRounds: number;
  /** The name of the API key. Absent for a caller that holds the store itself. */
  owner?: string | undefined;
  key?: { name: string; fingerprint: string } | undefined;
  title?: string | undefined;
  context?: string | undefined;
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
}

/** The review as sent to one address. Its number is its place in `deliveries`. */
export interface Delivery {
  stage: number;
  address: string;
  channel?: string | undefined;
  /** `approver` goes to a named approver's mailbox. `notice` only says that the round cap is used up. */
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
  settled?: Settlement | undefined;
}

export interface StoredVerdict {
  person: Person;
  verdict: Verdict;
  stage: number;
  at: number;
  /** As on a comment. */
  via?: string | undefined;
  reason?: string | undefined;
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
}

export interface ReviewState {
  format: typeof FORMAT;
  id: string;
  /** Goes up with every write. The store refuses a write that is based on an older version. */
  version: number;
  /** Goes up with every change that reviewers can see. */
  revision: number;
  request: Request;
  createdAt: number;
  deadline: number | null;
  status: Status;
  round: number;
  lastRound?: LastRound | undefined;
  revisedBy?: string | undefined;
  stage: number;
  /** The hash of the current text. */
  hash: string;
  /** The edits from the original to the current text. */
  edits: Edit[];
  /** Each reviewer's edits, relative to the text before them. */
  editLog: { person: Person; stage: number; at: number; edits: Edit[] }[];
  deliveries: Delivery[];
  /** The people behind each approver and the requester, as last looked up. */
  roster: { name: string; people: Person[] }[];
  /** An edit removes the current stage's verdicts. */
  verdicts: StoredVerdict[];
  comments: StoredComment[];
  /** The ids of accepted commands, so that a retry is recognised. */
  commands: string[];
  /** After the deadline: until when replies that were sent in time are still read. */
  closingUntil?: number | undefined;
  endedAt?: number | undefined;
  reason?: string | undefined;
  keyFreed?: true | undefined;
  claimedAt?: number | undefined;
  /** The outcome has yet to reach the webhook. */
  announce?: boolean | undefined;
  audit: { length: number; head: string };
}

/** Why this code cannot read what has this format, or `undefined` if it can. */
export function formatProblem(found: unknown): string | undefined {
  if (found === 1 || found === FORMAT) return undefined;
  return `has format ${JSON.stringify(found)}, and this human-gate reads up to format ${FORMAT}. Upgrade human-gate.`;
}

export function checkFormat(found: number, where: string): void {
  const problem = formatProblem(found);
  if (problem) throw new InvalidConfigError(`${where} ${problem} Nothing was changed.`);
}

/** Migrates a review as it is read. Format 2 only adds optional properties, but format 1 would ignore `outside`. */
export function upgradeState(stored: ReviewState): ReviewState {
  checkFormat(stored.format, `Review ${stored.id}`);
  return stored.format === FORMAT ? stored : { ...stored, format: FORMAT };
}

export function currentContent(state: ReviewState): Json {
  return applyEdits(state.request.content, state.edits);
}

export function lockedPaths({ request: { locked = [], content } }: ReviewState): string[] {
  return hasAttachments(content) ? [...locked, ATTACHMENTS_PATH] : locked;
}

export function currentStage(state: ReviewState): Stage {
  return state.request.stages[state.stage] ?? { routes: [], quorum: 1 };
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
  return stageDeliveries(state).some(({ listens }) => listens);
}
