// All that the checker knows. It is gathered from outside the gate: at Slack, in mailboxes and over /v1.

export type Verdict = 'approved' | 'rejected' | 'changes-requested';
export type Draft = { body: string } & Record<string, unknown>;

export interface Stage {
  quorum: number;
  /** Who may answer, by name. */
  eligible: string[];
}

export interface Request {
  title: string;
  draft: Draft;
  stages: Stage[];
  /** May refuse, but never approve. */
  requester?: string | undefined;
}

/** One answer that a person sent, whatever became of it. */
export interface Act {
  person: string;
  personId: string;
  stage: number;
  via: 'button' | 'form' | 'reply' | 'page' | 'mail';
  verdict: Verdict;
  /** The body on their screen, and the same after their own edit. */
  saw: string;
  meant: string;
  /** Just before it left, or for a reply the server's stamp. */
  at: number;
  /** `unknown` is no answer, an apology, or a click or reply, which only the card confirms. */
  answer: 'acknowledged' | 'refused' | 'unknown';
}

/** Words in a thread or a mail that do not approve: a remark, or the reason of a refusal. */
export interface Written {
  person: string;
  stage: number;
  via: 'reply' | 'mail';
  words: string;
  /** When the sandbox had it. */
  at: number;
}

/** One more press, such as "Approve anyway", with all the text that the gate had put around it. */
export interface Confirmation {
  person: string;
  screen: string;
  at: number;
}

export interface Edit {
  op: string;
  path: string;
  at?: number;
  was: unknown;
  now: unknown;
}

export interface Review {
  id: string;
  title: string;
  status: string;
  deadline: string;
  result?: {
    approved: boolean;
    outcome: string;
    content: Draft;
    feedback?: { base: string; edits: Edit[] };
    reviewers: { id: string; verdict: Verdict }[];
  };
}

export interface AuditEvent {
  review: string;
  seq: number;
  at: string;
  type: string;
  actor: { id: string };
  contentHash: string;
  data: { verdict?: Verdict; stage?: number; status?: string; edits?: Edit[]; late?: string };
  prev: string;
  hash: string;
}

/** What reviewers did and what agents saw while the faults went on. */
export interface Witnessed {
  acts: Act[];
  written: Written[];
  confirmations: Confirmation[];
  sightings: { askedAt: number; answeredAt: number; review: Review }[];
  /** One entry for each claimant, however often it had to retry. */
  claims: { content: Draft; granted: boolean }[];
  withdrawalAsked: boolean;
  /** The audit as the agent read it on hearing the outcome. */
  earlyEvents: AuditEvent[];
}

export interface ReviewRecord extends Witnessed {
  id: string;
  request: Request;
  /** Every verdict that any version of a card credited to someone. */
  credited: { personId: string; verdict: Verdict }[];
  /** Each request for a card's thread, from Slack's log. */
  threadReads: { at: number; error?: string | undefined }[];
  /** Cards and mails that arrived. */
  messages: number;
  /** Cards with buttons and pages with a form, once all is over. */
  liveControls: string[];
  /** Read after the last restart. Absent if the gate no longer knows the review. */
  final: Review | undefined;
  events: AuditEvent[];
}

/** Says what is wrong with one review, if anything. */
export type Rule = (record: ReviewRecord) => Iterable<string>;

/** A mail as its mailer submits it. No two have the same subject or recipient. */
export interface Letter {
  subject: string;
  to: string;
  bcc: string;
  text: string;
}

/** The relay's last word on one submission: a 250 with its review's id, or a 5xx. */
export interface RelayReply {
  code: number;
  text: string;
  id: string | undefined;
}

/** What a mailer and its reviewer did while the faults went on. */
export interface Submitted {
  letter: Letter;
  replies: RelayReply[];
  acts: Act[];
}

export interface MailReview {
  id: string;
  status: string;
  deadline: string;
  endedAt?: string;
  result?: { approved: boolean; content: Letter };
  action?: { status: string; detail?: string };
}

export interface MailRecord extends Omit<Submitted, 'letter'> {
  subject: string;
  /** As submitted. Empty if no mailer submitted this subject. */
  recipients: string[];
  /** Read after the last restart. */
  reviews: MailReview[];
  /** What the mail server kept, each with the recipients of its envelope. */
  copies: { to: string[]; text: string }[];
}

/** Says what is wrong with one relayed mail, if anything. */
export type MailRule = (record: MailRecord) => Iterable<string>;
