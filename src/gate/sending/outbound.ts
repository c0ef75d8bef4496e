import type { Blobs } from '../content/attachments.ts';
import type { Message } from './message.ts';

export interface Handover {
  reviewId: string;
  owner: string | undefined;
  message: Message;
  /** Who is to get it in this attempt. */
  recipients: string[];
  /** Called once it is this message's turn, so that a backlog holds no attachments in memory. */
  blobs(): Promise<Blobs>;
  /** Awaited before the first byte of the message and again before its end. If it rejects, the end is never sent. */
  permit(): Promise<void>;
}

export interface Refused {
  address: string;
  cause: string;
}

export type AttemptResult =
  /** The server took it for `accepted`, and surely for nobody else. */
  | { type: 'answered'; accepted: string[]; refused: Refused[]; deferred?: string | undefined; reply?: string | undefined }
  /** The whole message went out, and no answer came. */
  | { type: 'unanswered'; cause: string };

/** Tells a sender that their message was not sent, or may not have been. */
export interface SenderNotice {
  /** The same on every attempt. */
  id: string;
  reviewId: string;
  owner: string | undefined;
  to: string;
  message: Message;
  isUnknown: boolean;
  summary: string;
  details: { label: string; value: string }[];
}

/** The way out for messages that the gate sends itself. */
export interface Outbound {
  /** Rejects only if nothing was tried: with a `DeliveryFault` that has `retryAfter` when the message must wait its turn. */
  send(handover: Handover): Promise<AttemptResult>;
  /** @throws {DeliveryFault} */
  notify(notice: SenderNotice): Promise<void>;
}
