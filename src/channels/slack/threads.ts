import { z } from 'zod';
import type { Json } from '../../gate/content/json.ts';
import { readRecord, RECORD_TTL, ttlAfter, writeRecord } from '../../gate/records.ts';
import type { ReviewView } from '../../gate/review/view.ts';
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

const CARDS_IN = 'slack:cards-in:';

/** Notes a card, so that replies and reactions lead to its review, and catch-up looks at its conversation. */
export async function noteCard(
  records: Records,
  { channel, ts, thread }: Receipt,
  { id, delivery, seen, deadline }: ReviewView,
  since: number,
): Promise<void> {
  const posted: ThreadReview = { id, delivery, hash: seen.hash, since, replaced: thread !== ts };
  // A reaction names only the message that it is on, so a card inside a thread is noted under its own `ts` too.
  for (const under of new Set([thread, ts]))
    await writeRecord(records, threadKey({ channel, thread: under }), posted, ttlAfter(deadline));
  await records.put(CARDS_IN + channel, channel, { ttl: RECORD_TTL });
}

/** The conversations that got a card within `RECORD_TTL`. */
export async function conversationsWithCards(records: Records): Promise<string[]> {
  return (await records.list(CARDS_IN)).map(({ value }) => value);
}

/** A Slack timestamp in epoch milliseconds. */
export function timeOf(ts: string): number {
  return Math.floor(Number(ts) * 1000);
}
