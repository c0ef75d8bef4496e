import { z } from 'zod';
import type { Json } from '../../gate/content/json.ts';
import type { Records } from '../../gate/store.ts';

/** How long records of posted messages and handled replies are kept. */
export const RECORD_TTL = 30 * 24 * 3_600_000;

export interface Thread {
  channel: string;
  thread: string;
}

/** Where a card is. `thread` is its own `ts`, unless it went into the thread of an earlier round. */
const Receipt = z.object({ channel: z.string(), ts: z.string(), thread: z.string() });
export type Receipt = z.infer<typeof Receipt>;

export function readReceipt(receipt: Json | undefined): Receipt | undefined {
  return Receipt.safeParse(receipt).data;
}

/** The review that replies in a thread are about. */
export interface ThreadReview {
  id: string;
  delivery: number;
  /** The hash of the text as it was first shown. */
  hash: string;
  /** When the whole text had been posted. */
  since: number;
  /** An earlier round was in this thread before it. */
  replaced: boolean;
}

const keyOf = ({ channel, thread }: Thread): string => `slack:thread:${channel}:${thread}`;

export async function reviewOfThread(records: Records, thread: Thread): Promise<ThreadReview | undefined> {
  const stored = await records.get(keyOf(thread));
  return stored === undefined ? undefined : (JSON.parse(stored) as ThreadReview);
}

/** The record expires `RECORD_TTL` after the deadline, so it outlasts its review. */
export async function setReviewOfThread(
  records: Records,
  thread: Thread,
  subject: ThreadReview,
  deadline: number | null,
): Promise<void> {
  const ttl = deadline === null ? undefined : Math.max(0, deadline - Date.now()) + RECORD_TTL;
  await records.put(keyOf(thread), JSON.stringify(subject), { ttl });
}

/** A Slack timestamp in epoch milliseconds. */
export function timeOf(ts: string): number {
  return Math.floor(Number(ts) * 1000);
}
