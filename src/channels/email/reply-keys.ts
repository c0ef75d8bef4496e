import type { Desk } from '../../gate/channel.ts';
import { readRecord, ttlAfter, writeRecord } from '../../gate/records.ts';
import type { DeliveryRef, ReviewView } from '../../gate/review/view.ts';

/** What a reply key identifies: one reviewer's delivery, and the version of the text that the mail showed. */
export interface ReplyKey extends DeliveryRef {
  key: string;
  seen: ReviewView['seen'];
  /** The mail did not hold all that there is to read, so a reply cannot approve it. */
  shortened: boolean;
  /** Set for a digest. The delivery is then just the one that triggered it, and a reply cannot decide it. */
  digest?: { list: string; number: number };
}

/** A bounce returns a copy of the mail, and a reply quotes its Message-ID, so each has a key of its own. */
type Purpose = 'reply' | 'bounce';

/** 96 bits, in hex because mail programs change the case of addresses. */
export const KEY_LENGTH = 24;
const KEY = `[0-9a-f]{${KEY_LENGTH}}`;
const KEY_IN_ADDRESS = new RegExp(`(?<=\\+)${KEY}(?="?@)`, 'gi');
const KEY_IN_MESSAGE_ID = new RegExp(`(?<=Message-ID:\\s{0,9}<)${KEY}(?=\\.)`, 'gi');

const MOST_TEXTS = 6;

/** The same for every attempt to send the same text to the same person. */
export async function issueKey(
  desk: Desk,
  purpose: Purpose,
  view: ReviewView,
  mail: Pick<ReplyKey, 'shortened' | 'digest'>,
): Promise<string> {
  const replyKey = JSON.stringify({ id: view.id, delivery: view.delivery, seen: view.seen, ...mail });
  const key = (await desk.sign(`mail-${purpose}`, replyKey)).slice(0, KEY_LENGTH);
  await desk.records.put(`mail:${purpose}:${key}`, replyKey, { ttl: ttlAfter(view.deadline) });
  return key;
}

export const addressWithKey = (address: string, key: string): string => address.replace('@', `+${key}@`);

/**
 * Looks up the reply keys in a message's recipients.
 * @param returned The mail that a bounce returns. Its Message-ID serves when a relay has replaced the bounce address.
 */
export async function findReplyKeys(
  desk: Desk,
  purpose: Purpose,
  recipients: string,
  returned = '',
): Promise<ReplyKey[]> {
  const keys = [...(recipients.match(KEY_IN_ADDRESS) ?? []), ...(returned.match(KEY_IN_MESSAGE_ID) ?? [])];
  const replyKeys: ReplyKey[] = [];
  for (const key of new Set(keys.slice(0, 20).map((found) => found.toLowerCase()))) {
    const stored = await readRecord<ReplyKey>(desk.records, `mail:${purpose}:${key}`);
    if (stored) replyKeys.push({ ...stored, key });
  }
  return replyKeys;
}

/** Answers are kept apart, so that many of them never push out the request. */
const TEXT_RECORDS = { requests: 'mail:text', answers: 'mail:answer-text' };
type Sort = keyof typeof TEXT_RECORDS;

const textsRecord = ({ id, delivery }: DeliveryRef, sort: Sort): string =>
  `${TEXT_RECORDS[sort]}:${id}.${delivery}`;

const textsOf = async (desk: Desk, ref: DeliveryRef, sort: Sort): Promise<string[]> =>
  (await readRecord<string[]>(desk.records, textsRecord(ref, sort))) ?? [];

/** The text of the mails that a reply to this delivery may quote. Kept only while the delivery is open. */
export async function sentTexts(desk: Desk, ref: DeliveryRef): Promise<string[]> {
  return [...(await textsOf(desk, ref, 'requests')), ...(await textsOf(desk, ref, 'answers'))];
}

export async function keepSentText(desk: Desk, view: ReviewView, text: string, sort: Sort): Promise<void> {
  const texts = [...new Set([...(await textsOf(desk, view, sort)), text])].slice(-MOST_TEXTS);
  await writeRecord(desk.records, textsRecord(view, sort), texts, ttlAfter(view.deadline));
}

export async function forgetSentTexts(desk: Desk, ref: DeliveryRef): Promise<void> {
  await desk.records.delete(textsRecord(ref, 'requests'));
  await desk.records.delete(textsRecord(ref, 'answers'));
}
