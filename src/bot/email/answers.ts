import { randomUUID } from 'node:crypto';
import { digestAnswer } from '../../channels/email/digest/send-digest.ts';
import { answerOptions, composeMail, type Mailer } from '../../channels/email/mailer.ts';
import { answerMail } from '../../channels/email/notice-mails.ts';
import { keepSentText, type ReplyKey } from '../../channels/email/reply-keys.ts';
import { howToAnswer } from '../../channels/email/request-mail.ts';
import type { OutgoingMail } from '../../channels/email/smtp.ts';
import { threadOf, withMessage } from '../../channels/email/thread.ts';
import { DeliveryFault } from '../../gate/errors.ts';
import type { Log } from '../../gate/log.ts';
import { isFirst, readRecord, writeRecord } from '../../gate/records.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import type { Reply } from './read-message.ts';

const UNSENT = 'mail:unsent:';
const RETRIED_FOR = 86_400_000;
const SENDING_LEASE = 120_000;

/** Caps the answers per reply key, which ends a loop with an auto-responder that does not identify itself. */
const MAX_ANSWERS = 3;

async function mayAnswer({ desk }: Mailer, { key }: ReplyKey): Promise<boolean> {
  for (let count = 1; count <= MAX_ANSWERS; count++) {
    if (await isFirst(desk.records, `mail:answer:${key}:${count}`)) return true;
  }
  return false;
}

/** Stores the answer to a reply for `sendAnswers`, so that an SMTP outage neither loses it nor blocks the mailbox. */
export async function queueAnswer(
  mailer: Mailer,
  { reply, replyKey, view, why }: { reply: Reply; replyKey: ReplyKey; view: ReviewView; why: string },
): Promise<void> {
  if (!(await mayAnswer(mailer, replyKey))) return;
  const current = view.open && replyKey.seen.hash === view.seen.hash;
  const ways = view.open ? await answerOptions(mailer, view) : undefined;
  // The answer keeps the reply key of the version that they saw. A newer version was sent in its own mail.
  const nextSteps = ways ? howToAnswer(view, { ...ways, replies: current }, replyKey.shortened) : [];
  const mail = composeMail(mailer, answerMail(view, why, nextSteps), {
    to: view.address,
    thread: withMessage(threadOf(view), reply.messageId),
    id: `answer.${reply.id}`,
    replyKey: replyKey.key,
  });
  if (view.open) await keepSentText(mailer.desk, view, mail.text);
  await keep(mailer, reply, mail);
}

/** Every reply to a digest gets the same answer: a link to the drafts. */
export async function queueDigestAnswer(mailer: Mailer, reply: Reply, replyKey: ReplyKey): Promise<void> {
  const mail = (await mayAnswer(mailer, replyKey)) && (await digestAnswer(mailer, replyKey, reply));
  if (mail) await keep(mailer, reply, mail);
}

async function keep({ desk }: Mailer, reply: Reply, mail: OutgoingMail): Promise<void> {
  await writeRecord(desk.records, UNSENT + reply.id, { ...mail, isAnswer: true }, RETRIED_FOR);
}

/** Sends the stored answers. Returns false if a transient error left some to retry. */
export async function sendAnswers({ desk, smtp }: Mailer, log: Log, signal?: AbortSignal): Promise<boolean> {
  const holder = randomUUID();
  for (const { key } of await desk.records.list(UNSENT)) {
    if (!(await desk.lease(key, holder, SENDING_LEASE))) continue;
    try {
      const stored = await readRecord<OutgoingMail>(desk.records, key);
      if (stored) await smtp.send(stored, signal);
      await desk.records.delete(key);
    } catch (error) {
      if (!(error instanceof DeliveryFault)) throw error;
      log.warn({ cause: error.message }, 'a reply could not be answered');
      if (!error.permanent) return false;
      await desk.records.delete(key);
    } finally {
      await desk.lease(key, holder, 0);
    }
  }
  return true;
}
