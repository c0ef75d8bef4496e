import type { AddressRules } from './address.ts';
import type { Json } from './content/json.ts';
import type { MaskedSecret } from './content/secrets/masks.ts';
import type { AwayDesk, CoverRequest } from './cover/requests.ts';
import type { Page, Review, Status } from './gate.ts';
import type { Account } from './policy/account.ts';
import type { Visitor } from './policy/readers.ts';
import type { Tally } from './review/action.ts';
import type { AuditEntry } from './review/audit.ts';
import type { Refusal } from './review/events.ts';
import type { Part } from './review/holders.ts';
import type { Trait } from './review/indexes.ts';
import type { Person } from './review/person.ts';
import type { Submission } from './review/submission.ts';
import type { DeliveryRef, ReviewView } from './review/view.ts';
import type { Found } from './search/found.ts';
import type { SearchQuery } from './search/search.ts';
import type { StreamAttachment } from './service/stream-attachment.ts';
import type { Records } from './store.ts';
import type { WaitingNotice } from './waiting-notice.ts';

export interface Sending {
  signal: AbortSignal;
  /** An earlier attempt may have sent something. Look for it before sending again. */
  retry: boolean;
  /** Await this just before anything leaves, so that `retry` is true after a crash. */
  begin(): Promise<void>;
}

/** Carries a review to people. Any method may run twice, and throws `DeliveryFault` to say why it cannot. */
export interface Channel extends AddressRules {
  /**
   * Whether someone outside the organisation can read this address. Its view then has no `context` and no colleague's
   * comment. By default a guest's own address is outside, as is a mailbox outside the internal domains.
   */
  isOutside?(address: string): boolean | Promise<boolean>;
  /** Hands over the only way to submit decisions. */
  connect?(desk: Desk): void;
  /** Resolves once all the content is there to read, with a receipt that only this channel needs to understand. */
  present(view: ReviewView, sending: Sending): Promise<Json | void>;
  /** Brings a delivery up to date, and closes it when `view.open` is false. It may return a new receipt. It never changes the outcome. */
  update?(view: ReviewView): Promise<Json | void>;
  /** The receipt of a message that an interrupted `present` or `update` left behind, once that delivery is no longer wanted. */
  recover?(view: ReviewView): Promise<Json | undefined>;
  remind?(view: ReviewView): Promise<void>;
  /** A sentence on why a reminder would miss these approvers, or with none everyone. The caller gets it as a warning. */
  whyNoReminder?(approvers: string[] | undefined): Promise<string | undefined>;
  /** Tells a person, as `lookUp` gave them for their address, that reviews wait for them on another channel. */
  notify?(person: Person, notice: WaitingNotice, signal: AbortSignal): Promise<void>;
  /** Submits the replies that came while nobody listened. Runs at the deadline, before the timeout. */
  catchUp?(view: ReviewView): Promise<void>;
  /**
   * Submits every unread reply that does not approve. An approval on any delivery waits for it: for as long as it throws
   * a `DeliveryFault` with `retryAfter`, and for the delivery window if it fails in another way.
   */
  hearRefusals?(view: ReviewView): Promise<void>;
  /** The people behind an approver's id, group or address. Empty when it has no account here. With `only`, the name is no group's. */
  lookUp?(name: string, only?: 'person'): Promise<Person[]>;
  /** The groups that this person is in, as far as this channel knows, each as `groupName` gives it. */
  groupsOf?(person: Person): Promise<string[]>;
  /** The one person behind a personal address. `undefined` for a shared one. */
  addressee?(address: string): Promise<Person | undefined>;
  /** Who may decide at a shared address by default. It may stop counting at `enough`. */
  members?(address: string, enough: number): Promise<Person[]>;
}

/** `view` is the delivery as it stands afterwards, so a refused person can be shown the current text. */
export type Answer =
  | {
      accepted: true;
      view: ReviewView;
      refusal?: never;
      /** The approval is stored but does not count yet. Tell the person this; the gate finishes it by itself. */
      pending?: string;
    }
  | { accepted: false; view: ReviewView | undefined; refusal: Refusal; pending?: never };

export interface FollowedLink {
  view: ReviewView;
  person: Person;
  /** False once the text or the stage has moved on from what the link was made for. It may then only read. */
  current: boolean;
}

/** Open reviews on one channel that wait for the same people in the same way, in one campaign or in none. */
export interface WaitingGroup {
  name: string;
  count: number;
  /** The open deliveries of the review that is due first, latest first. The others have the same numbers and addresses. */
  views: ReviewView[];
}

/** What a channel can do for its reviewers. Whoever holds it can decide, so it never reaches an agent. */
export interface Desk {
  view(ref: DeliveryRef): Promise<ReviewView | undefined>;
  /** Every delivery of a review, latest first. Empty for one that is unknown or damaged. */
  views(id: string): Promise<ReviewView[]>;
  submit(ref: DeliveryRef, submission: Submission): Promise<Answer>;
  /** Whether this person could answer this delivery now. Changes nothing. */
  check(ref: DeliveryRef, person: Person): Promise<Answer>;
  /** Hands a part over or moves the deadline. */
  cover(ref: DeliveryRef, request: CoverRequest): Promise<Answer>;
  /** Who has yet to decide, at this stage and at later ones. Unfiltered, so not for outsiders. */
  parts(id: string): Promise<Part[]>;
  away: AwayDesk;
  /** Those of these accounts that pass `mayRead` for a review. None, if it is unknown. */
  readersAmong<One extends Account>(id: string, accounts: readonly One[]): Promise<One[]>;
  /** This desk as one account has it, for one request: a review that fails `mayRead` is unknown there. */
  narrowTo(account: Visitor): Promise<ReaderDesk>;
  /** Reports that a message which was sent never arrived, so that the fallback runs. */
  bounce(ref: DeliveryRef, cause: string): Promise<void>;
  /** The latest delivery on a channel of each review, newest first unless `ascending`. */
  list(query: {
    channel: string;
    waiting?: boolean;
    /** Only those with a pending approval, also after this channel's own stage. Not with `campaign`. */
    holding?: boolean;
    campaign?: { name: string; owner: string | undefined } | undefined;
    /** With `campaign`. */
    trait?: Trait | undefined;
    cursor?: string | undefined;
    limit?: number;
    ascending?: boolean;
  }): Promise<Page<ReviewView>>;
  count(query: {
    campaign: string;
    owner?: string | undefined;
    status?: Status | undefined;
    trait?: Trait | undefined;
    /** Counts the approved drafts whose action ended in this way, in place of a status or trait. */
    action?: Tally | undefined;
  }): Promise<number>;
  /** Reads one review of each group. */
  waitingGroups(
    channel: string,
    campaign?: { name: string; owner: string | undefined },
  ): Promise<WaitingGroup[]>;
  /** The same, a few groups at a time, for a reader that keeps little of each. */
  waitingGroupPages(...where: Parameters<Desk['waitingGroups']>): AsyncIterable<WaitingGroup[]>;
  /** A group's next reviews in order of deadline, each as its `placeOf`. It reads none of them. */
  waitingPlaces(group: string, after: string, limit: number): Promise<string[]>;
  /** Unfiltered, so not for outsiders. */
  history(id: string): Promise<AuditEntry[]>;
  attachment(id: string, sha256: string): Promise<Uint8Array | undefined>;
  /** The same in pieces, for a reader that may be slow. */
  streamAttachment: StreamAttachment;
  /** The credentials behind a delivery's `masks`. Never put them in a message. */
  reveal(ref: DeliveryRef): Promise<MaskedSecret[]>;
  /** The review page, for one person and this version. By default the person is the delivery's addressee. */
  link(view: ReviewView, person?: Person): Promise<string>;
  /** `undefined` for a forged or unknown token, and for a leaver's. */
  follow(token: string): Promise<FollowedLink | undefined>;
  /** HMAC-SHA256 in hex under the gate's secret, with another key for each purpose. */
  sign(purpose: string, text: string): Promise<string>;
  /** The base of links, without a final slash. It starts the listener, and throws a `DeliveryFault` if that fails. */
  publicUrl(): Promise<string>;
  storeId(): Promise<string>;
  watch(listener: (change?: { id: string; ended: boolean }) => void): Promise<() => void>;
  /** Shared with the gate and the other channels, so start each key with the channel's name. */
  records: Records;
  /** For this many milliseconds after a press has brought up another draft, a second press must approve nothing. */
  doublePress: number;
  lease(name: string, holder: string, ttl: number): Promise<boolean>;
}

export interface ReaderDesk extends Desk {
  /** The account's reviews on every channel, newest first, for statistics. */
  listReviews(
    this: void,
    query: { campaign?: string | undefined; cursor?: string | undefined; limit: number },
  ): Promise<Page<Review>>;
  /** Of the `most` campaigns with the newest drafts, the names of those whose newest draft passes `mayLookUp`. */
  campaigns(most: number): Promise<string[]>;
  /** Over every channel, among the reviews that pass `mayLookUp`. */
  search(query: SearchQuery): Promise<Page<Found>>;
  /** One of those reviews. */
  find(id: string): Promise<Found | undefined>;
}
