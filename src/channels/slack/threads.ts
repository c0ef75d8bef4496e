import { z } from 'zod';
import type { Json } from '../../gate/content/json.ts';
import { readRecord } from '../../gate/records.ts';
import type { Records } from '../../gate/store.ts';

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

export const threadKey = ({ channel, thread }: Thread): string => `slack:thread:${channel}:${thread}`;

export const reviewOfThread = (records: Records, thread: Thread): Promise<ThreadReview | undefined> =>
  readRecord(records, threadKey(thread));

/** A Slack timestamp in epoch milliseconds. */
export function timeOf(ts: string): number {
  return Math.floor(Number(ts) * 1000);
}
