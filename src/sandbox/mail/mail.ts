import type { Pattern } from '../match.ts';
import type { Origin } from './providers.ts';

export interface Mail {
  /** Its place in the inbox, from 1. */
  id: number;
  receivedAt: Date;
  /** What SMTP said. Bounces go to `from`, which is empty for a bounce itself. */
  envelope: { from: string; to: string[] };
  /** When an IMAP client first downloaded it from the app's mailbox. */
  fetchedAt?: Date;
  /** The user who logged in to send it. */
  login: string | undefined;
  from: string;
  fromName: string;
  to: string[];
  replyTo: string | undefined;
  subject: string;
  messageId: string | undefined;
  /** By lower-case name, unfolded but not decoded. Repeats are joined by a line break. */
  headers: Record<string, string>;
  /** Empty when the mail has no such part. */
  text: string;
  html: string;
  /** Each web link in the HTML and the text, once, in order. */
  links: string[];
  /** Each `mailto:` link in the HTML. */
  mailtos: { label: string; url: string }[];
  attachments: { filename: string; contentType: string; content: Buffer }[];
  raw: Buffer;
  /** The raw answer that a mail client would send: `text` above the quoted original. */
  reply(text: string, options?: ReplyOptions): Promise<Buffer>;
  /** The raw mail that a client would send after a tap on this `mailto:` link: no quote, and no `In-Reply-To`. */
  replyByLink(label: Pattern, options?: Pick<ReplyOptions, 'from'>): Promise<Buffer>;
  /** The raw delivery notice that a mail server would send to the envelope's sender. */
  bounce(options?: BounceOptions): Buffer;
}

export interface ReplyOptions {
  /** Defaults to the mail's first recipient. */
  from?: string;
  /** Defaults to its `Reply-To`, or else its `From`. As in Gmail, a reply to your own mail goes to that mail's `To`. */
  to?: string;
  /** Defaults to its subject after `Re:`. */
  subject?: string;
  /** How the original is quoted: with `>` under an "On … wrote:" line (the default), under a header block, or not at all. */
  quote?: 'gmail' | 'outlook' | 'none';
  /** Which parts it has. Defaults to both. */
  format?: 'text' | 'html' | 'both';
  /** Marks it as an out-of-office answer. */
  automatic?: boolean;
  /** More headers, such as `Authentication-Results`. */
  headers?: Record<string, string>;
  /** Adds the headers with which Microsoft 365 delivers a reply of this origin. */
  microsoft365?: Origin;
}

export interface BounceOptions {
  /** `failed` (the default) is final. `delayed` says that the server is still trying. */
  action?: 'failed' | 'delayed';
  /** Defaults to the mail's first recipient. */
  recipient?: string;
  /** Defaults to 5.1.1, or 4.4.1 for a delay. */
  status?: string;
}
