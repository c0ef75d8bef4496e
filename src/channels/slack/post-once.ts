import type { KnownBlock } from '@slack/types';
import type { ConversationsRepliesResponse } from '@slack/web-api';
import { RECORD_TTL } from '../../gate/records.ts';
import { didNothing, ignoreCodes } from './faults.ts';
import type { Post } from './pace.ts';
import { escapeMarkup } from './text.ts';
import { pagesOf } from './web-client.ts';
import type { Workspace } from './workspace.ts';
import pRetry from 'p-retry';

const EVENT_TYPE = 'human_gate_message';
/** How far this machine's clock may run ahead of Slack's. */
const CLOCK_SKEW = 10 * 60_000;
const UNDER_WAY = 'since ';
const LONGEST_STALL = 3_600_000;

export type Posted = NonNullable<ConversationsRepliesResponse['messages']>[number];

export interface Message {
  /** For notifications and screen readers, not yet escaped. */
  text: string;
  blocks: KnownBlock[];
}

export interface Posting extends Post {
  /** The idempotency key: the same for every attempt at one message. */
  key: string;
  thread?: string | undefined;
  /** Shows a reply in the channel as well. */
  broadcast?: boolean;
  /** A duplicate that someone has answered is left, for the caller to read and later delete. */
  takesAnswers?: boolean;
  /** Runs after the wait for a turn, just before the request is sent. */
  begin?: (() => Promise<void>) | undefined;
}

const recordOf = (key: string): string => `slack:sent:${key}`;
const resendingOf = (key: string): string => `slack:resent:${key}`;
const firstOf = (key: string): string => `slack:first:${key}`;

/** The `key` that a message was posted with. */
export const keyOf = ({ metadata }: Posted): string | undefined =>
  metadata?.event_type === EVENT_TYPE
    ? (metadata.event_payload as { key?: string } | undefined)?.key
    : undefined;
const carries = (key: string) => (message: Posted) => keyOf(message) === key;

export function messageArguments({ text, blocks }: Message): Message & { parse: 'none'; link_names: false } {
  return { text: escapeMarkup(text), blocks, parse: 'none', link_names: false };
}

/** Resolves to the message's `ts`. Slack has no idempotency key, so a retry first searches for the message. */
export function postOnce(workspace: Workspace, posting: Posting, message: Message): Promise<string> {
  const { key, channel, thread, broadcast = false } = posting;
  return sendOnce(workspace, posting, carries(key), async () => {
    const post = {
      ...messageArguments(message),
      channel,
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
      metadata: { event_type: EVENT_TYPE, event_payload: { key } },
    };
    const inThread = thread && { ...post, thread_ts: thread, reply_broadcast: broadcast };
    return (await workspace.web.chat.postMessage(inThread || post)).ts ?? '';
  });
}

/** The `ts` of each of the bot's messages since that time that `isIt` accepts. */
export async function* postedSince(
  { web, people }: Workspace,
  { channel, thread }: Posting,
  since: number,
  isIt: (message: Posted) => boolean,
): AsyncGenerator<string> {
  const { userId } = await people.self();
  const query = { channel, oldest: ((since - CLOCK_SKEW) / 1000).toFixed(6), include_all_metadata: true };
  const pages = pagesOf<{ messages?: unknown[]; response_metadata?: { next_cursor?: string } }>((page) =>
    thread
      ? web.conversations.replies({ ...query, ...page, ts: thread })
      : web.conversations.history({ ...query, ...page }),
  );
  for await (const { messages = [] } of pages) {
    for (const message of messages as Posted[])
      if (message.ts && message.user === userId && isIt(message)) yield message.ts;
  }
}

/** The `ts` of a message that an earlier attempt posted, if one did. */
export async function findPosted(
  workspace: Workspace,
  posting: Posting,
  isIt: (message: Posted) => boolean = carries(posting.key),
): Promise<string | undefined> {
  const noted = await workspace.desk.records.get(recordOf(posting.key));
  if (!noted?.startsWith(UNDER_WAY)) return noted;
  for await (const ts of postedSince(workspace, posting, Number(noted.slice(UNDER_WAY.length)), isIt))
    return keepFirst(workspace.desk, posting.key, ts);
  return undefined;
}

/** The `ts` of what other attempts at this message left beside the one that is kept. */
export async function* duplicatesOf(
  workspace: Workspace,
  posting: Posting,
  kept: string,
): AsyncGenerator<string> {
  const resentAt = await workspace.desk.records.get(resendingOf(posting.key));
  if (resentAt === undefined) return;
  for await (const ts of postedSince(workspace, posting, Number(resentAt), carries(posting.key)))
    if (ts !== kept) yield ts;
}

export async function removeDuplicates(workspace: Workspace, posting: Posting, kept: string): Promise<void> {
  for await (const ts of duplicatesOf(workspace, posting, kept)) await remove(workspace, posting.channel, ts);
}

/** Runs `send` unless an earlier attempt did, and resolves to what the first one returned. */
export async function sendOnce(
  workspace: Workspace,
  posting: Posting,
  isIt: (message: Posted) => boolean,
  send: () => Promise<string>,
): Promise<string> {
  const found = await findPosted(workspace, posting, isIt);
  if (found) return found;

  const { records } = workspace.desk;
  const record = recordOf(posting.key);
  await workspace.pace.takeTurn(posting);
  await posting.begin?.();
  const first = await records.put(record, `${UNDER_WAY}${Date.now()}`, { ttl: RECORD_TTL, ifAbsent: true });
  if (!first)
    await records.put(resendingOf(posting.key), String(Date.now()), { ttl: RECORD_TTL, ifAbsent: true });
  const ts = await send().catch(async (error: unknown) => {
    // A successor may have posted meanwhile, and the record is the only way to its message.
    if (first && didNothing(error) && (await records.get(resendingOf(posting.key))) === undefined)
      await records.delete(record);
    throw error;
  });
  const kept = await keepFirst(workspace.desk, posting.key, ts);
  if (kept !== ts) await removeOwnDuplicate(workspace, posting, ts);
  return kept;
}

/** Picks the message to keep when a stalled worker and its successor both posted: the first one stored. */
async function keepFirst({ records }: Workspace['desk'], key: string, ts: string): Promise<string> {
  const first = firstOf(key);
  const won = await records.put(first, ts, { ttl: LONGEST_STALL, ifAbsent: true });
  const kept = won ? ts : ((await records.get(first)) ?? ts);
  await records.put(recordOf(key), kept, { ttl: RECORD_TTL });
  return kept;
}

/** Lets a message that has been deleted be sent again. */
export async function forgetSent({ desk }: Workspace, key: string): Promise<void> {
  for (const record of [firstOf, resendingOf, recordOf]) await desk.records.delete(record(key));
}

export async function remove({ web }: Workspace, channel: string, ts: string): Promise<void> {
  await web.chat.delete({ channel, ts }).catch(ignoreCodes(/^message_not_found$/));
}

/** One message, which may be inside a thread. `undefined` if it has been deleted. */
export async function readMessage(
  { web }: Workspace,
  channel: string,
  ts: string,
): Promise<Posted | undefined> {
  const read = await web.conversations
    .replies({ channel, ts, limit: 1 })
    .catch(ignoreCodes(/^thread_not_found$/));
  return read?.messages?.find((message) => message.ts === ts);
}

async function isAnswered(workspace: Workspace, channel: string, ts: string): Promise<boolean> {
  const message = await readMessage(workspace, channel, ts);
  return Boolean(message?.reply_count) || Boolean(message?.reactions?.length);
}

/** Retried here, because no job looks for duplicates until the review ends. */
async function removeOwnDuplicate(
  workspace: Workspace,
  { channel, takesAnswers }: Posting,
  ts: string,
): Promise<void> {
  const { stopped: signal, log } = workspace;
  async function attempt(): Promise<void> {
    if (!(takesAnswers && (await isAnswered(workspace, channel, ts)))) await remove(workspace, channel, ts);
  }
  await pRetry(attempt, { retries: 6, minTimeout: 250, signal }).catch(() => {
    signal.throwIfAborted();
    log.warn({ channel, ts }, 'a duplicate Slack message could not be deleted');
  });
}
