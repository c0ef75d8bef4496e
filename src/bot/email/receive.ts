import { domainToASCII } from 'node:url';
import { personAt } from '../../channels/email/addressee.ts';
import { bounceDigest } from '../../channels/email/digest/send-digest.ts';
import type { Mailer } from '../../channels/email/mailer.ts';
import { findReplyKeys, sentTexts, type ReplyKey } from '../../channels/email/reply-keys.ts';
import { threadOf } from '../../channels/email/thread.ts';
import { parseMailbox } from '../../gate/address.ts';
import { sha256 } from '../../gate/content/json.ts';
import type { Log } from '../../gate/log.ts';
import { isFirst } from '../../gate/records.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { queueAnswer, queueDigestAnswer } from './answers.ts';
import { isAuthentic } from './authentication.ts';
import { intentOf } from './intent.ts';
import { readMessage, type Reply } from './read-message.ts';

export interface Receiver extends Mailer {
  log: Log;
  /** The receiving server whose `Authentication-Results` must vouch for each reply. */
  authservId: string | undefined;
}

/** `detail` never holds text that the sender wrote. */
export interface Received {
  outcome: 'decided' | 'commented' | 'undecided' | 'bounced' | 'duplicate' | 'ignored' | 'set-aside';
  detail: string;
  reviewId?: string;
}

async function applyReply(
  receiver: Receiver,
  reply: Reply,
  replyKey: ReplyKey,
  before: ReviewView,
  stampedAt: number,
): Promise<Received> {
  const { desk } = receiver;
  const duplicate: Received = { outcome: 'duplicate', detail: 'It has been read before.' };
  const id = `mail:seen:${replyKey.key}:${reply.id}`;
  if ((await desk.records.get(id)) !== undefined) return duplicate;

  if (replyKey.digest) {
    if (!(await isFirst(desk.records, id))) return duplicate;
    await queueDigestAnswer(receiver, reply, replyKey);
    return { outcome: 'undecided', detail: 'A reply to a digest decides nothing.' };
  }

  const { submission: act, ...meaning } = intentOf(reply, {
    subject: threadOf(before).subject,
    text: (await sentTexts(desk, replyKey)).join('\n'),
    shortened: replyKey.shortened,
    needsReason: before.needsReason,
  });
  const person = personAt(before.address);

  // The audit trail shows a submission's id, so the reply key in it is hashed.
  const submissionId = `mail:${sha256(id).slice(0, 32)}`;
  const submission = { ...act, id: submissionId, person, seen: replyKey.seen, stampedAt };
  const { view = before, refusal } = act
    ? await desk.submit(replyKey, submission)
    : await desk.check(replyKey, person);
  // Marked after submitting, so that a crash repeats the idempotent submission instead of losing it.
  if (!(await isFirst(desk.records, id))) return duplicate;

  const hasAnswered = view.reviewers.some((reviewer) => reviewer.id === person.id);
  const why = refusal?.message ?? (view.open ? meaning.message : undefined);
  if (why && !(meaning.kind === 'remark' && hasAnswered))
    await queueAnswer(receiver, { reply, replyKey, view, why });

  if (refusal) return { outcome: 'undecided', detail: refusal.message };
  if (act?.verdict || before.status !== view.status) return { outcome: 'decided', detail: view.statusText };
  return { outcome: act ? 'commented' : 'undecided', detail: view.statusText };
}

/** An international domain may be written in Unicode or in punycode. */
const inAscii = (address = ''): string =>
  address.replace(/(?<=@).*/, (domain) => domainToASCII(domain) || domain);

async function receiveReply(receiver: Receiver, reply: Reply, stampedAt: number): Promise<Received> {
  const { desk, authservId } = receiver;
  const from = inAscii(parseMailbox(reply.sender.address));
  let ignored: Received = { outcome: 'ignored', detail: 'It is not addressed to a reply key of this gate.' };

  // A reply to all may carry other reviewers' keys too.
  for (const replyKey of await findReplyKeys(desk, 'reply', reply.recipients)) {
    const view = await desk.view(replyKey);
    if (!view) continue;
    ignored = { outcome: 'ignored', detail: "It is not from the reviewer's address.", reviewId: view.id };
    if (from !== inAscii(view.address)) continue;
    if (authservId && !isAuthentic(from, reply.authenticationResults, authservId)) {
      return { ...ignored, detail: `${authservId} did not authenticate its sender.` };
    }
    return { ...(await applyReply(receiver, reply, replyKey, view, stampedAt)), reviewId: view.id };
  }
  return ignored;
}

/**
 * Handles one raw message, idempotently. Any answer is left for `sendAnswers`.
 * @param stampedAt When the mail server received it. Never its Date header, which the sender writes.
 */
export async function receive(
  receiver: Receiver,
  raw: Buffer | undefined,
  stampedAt: number,
): Promise<Received> {
  const message = await readMessage(raw);
  switch (message.kind) {
    case 'reply':
      return receiveReply(receiver, message, stampedAt);
    case 'bounce': {
      const [replyKey] = await findReplyKeys(receiver.desk, 'bounce', message.recipients, message.returned);
      if (!replyKey)
        return { outcome: 'ignored', detail: 'It is the bounce of a mail that asked for no review.' };
      const cause = `The mail bounced (${message.cause}). Check the address.`;
      await (replyKey.digest
        ? bounceDigest(receiver.desk, replyKey.digest, cause)
        : receiver.desk.bounce(replyKey, cause));
      return { outcome: 'bounced', detail: 'The review did not arrive.', reviewId: replyKey.id };
    }
    case 'automatic':
      return { outcome: 'ignored', detail: `It is ${message.what}.` };
    case 'unreadable':
      return { outcome: 'set-aside', detail: message.why };
  }
}
