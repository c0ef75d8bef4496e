import { randomUUID } from 'node:crypto';
import { digestAnswer } from '../../channels/email/digest/send-digest.ts';
import { composeMail, answerOptions, type Mailer } from '../../channels/email/mailer.ts';
import { answerMail } from '../../channels/email/notice-mails.ts';
import { keepSentText, RECORD_TTL, type ReplyKey } from '../../channels/email/reply-keys.ts';
import { howToAnswer } from '../../channels/email/request-mail.ts';
import type { OutgoingMail } from '../../channels/email/smtp.ts';
import { threadOf, withMessage } from '../../channels/email/thread.ts';
import { DeliveryFault } from '../../gate/errors.ts';
import type { Log } from '../../gate/log.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import type { Reply } from './read-message.ts';

const UNSENT = 'mail:unsent:';
const RETRIED_FOR = 86_400_000;
const SENDING_LEASE = 120_000;

/** Ends a loop with an auto-responder that gives no sign of being one. */
const MOST_ANSWERS = 3;

async function takeTurn({ desk }: Mailer, { key }: ReplyKey): Promise<boolean> {
  for (let turn = 1; turn <= MOST_ANSWERS; turn++) {
    if (await desk.records.put(`mail:answer:${key}:${turn}`, '', { ifAbsent: true, ttl: RECORD_TTL }))
      return true;
  }
  return false;
}

/** Stores the answer to a reply, so that a mail server's outage neither loses it nor holds up the mailbox. */
export async function queueAnswer(
  mailer: Mailer,
  { reply, ticket, view, why }: { reply: Reply; ticket: ReplyKey; view: ReviewView; why: string },
): Promise<void> {
  if (!(await takeTurn(mailer, ticket))) return;
  const current = view.open && ticket.seen.hash === view.seen.hash;
  const ways = view.open ? await answerOptions(mailer, view) : undefined;
  // The key stays that of the text which they saw. A newer text has come in a mail of its own.
  const nextSteps = ways ? howToAnswer(view, { ...ways, replies: current }, ticket.shortened) : [];
  const mail = composeMail(mailer, answerMail(view, why, nextSteps), {
    to: view.address,
    thread: withMessage(threadOf(view), reply.messageId),
    id: `answer.${reply.id}`,
    replyKey: ticket.key,
  });
  if (view.open) await keepSentText(mailer.desk, view, mail.text);
  await keep(mailer, reply, mail);
}

/** Whatever a reply to a digest says, it is answered with the way to the drafts. */
export async function queueDigestAnswer(mailer: Mailer, reply: Reply, replyKey: ReplyKey): Promise<void> {
  const mail = (await takeTurn(mailer, replyKey)) && (await digestAnswer(mailer, replyKey, reply));
  if (mail) await keep(mailer, reply, mail);
}

async function keep({ desk }: Mailer, reply: Reply, mail: OutgoingMail): Promise<void> {
  await desk.records.put(UNSENT + reply.id, JSON.stringify({ ...mail, isAnswer: true }), {
    ttl: RETRIED_FOR,
  });
}

/** @returns Whether none is left to try again. */
export async function sendAnswers({ desk, smtp }: Mailer, log: Log, signal?: AbortSignal): Promise<boolean> {
  const holder = randomUUID();
  for (const { key } of await desk.records.list(UNSENT)) {
    if (!(await desk.lease(key, holder, SENDING_LEASE))) continue;
    try {
      const stored = await desk.records.get(key);
      if (stored) await smtp.send(JSON.parse(stored) as OutgoingMail, signal);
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
