import { randomUUID } from 'node:crypto';
import { digestAnswer } from '../../channels/email/digest/send-digest.ts';
import { addressLetter, waysToAnswer, type PostOffice } from '../../channels/email/mailer.ts';
import { answerLetter } from '../../channels/email/notice-mails.ts';
import { keepSentText, REMEMBERED_FOR, type Ticket } from '../../channels/email/reply-keys.ts';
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

async function takeTurn({ desk }: PostOffice, { key }: Ticket): Promise<boolean> {
  for (let turn = 1; turn <= MOST_ANSWERS; turn++) {
    if (await desk.records.put(`mail:answer:${key}:${turn}`, '', { ifAbsent: true, ttl: REMEMBERED_FOR }))
      return true;
  }
  return false;
}

/** Stores the answer to a reply, so that a mail server's outage neither loses it nor holds up the mailbox. */
export async function queueAnswer(
  office: PostOffice,
  { reply, ticket, view, why }: { reply: Reply; ticket: Ticket; view: ReviewView; why: string },
): Promise<void> {
  if (!(await takeTurn(office, ticket))) return;
  const current = view.open && ticket.seen.hash === view.seen.hash;
  const ways = view.open ? await waysToAnswer(office, view) : undefined;
  // The key stays that of the text which they saw. A newer text has come in a mail of its own.
  const nextSteps = ways ? howToAnswer(view, { ...ways, replies: current }, ticket.shortened) : [];
  const mail = addressLetter(office, answerLetter(view, why, nextSteps), {
    to: view.address,
    thread: withMessage(threadOf(view), reply.messageId),
    id: `answer.${reply.id}`,
    replyKey: ticket.key,
  });
  if (view.open) await keepSentText(office.desk, view, mail.text);
  await keep(office, reply, mail);
}

/** Whatever a reply to a digest says, it is answered with the way to the drafts. */
export async function queueDigestAnswer(office: PostOffice, reply: Reply, ticket: Ticket): Promise<void> {
  const mail = (await takeTurn(office, ticket)) && (await digestAnswer(office, ticket, reply));
  if (mail) await keep(office, reply, mail);
}

async function keep({ desk }: PostOffice, reply: Reply, mail: OutgoingMail): Promise<void> {
  await desk.records.put(UNSENT + reply.id, JSON.stringify({ ...mail, isAnswer: true }), {
    ttl: RETRIED_FOR,
  });
}

/** @returns Whether none is left to try again. */
export async function sendAnswers(
  { desk, smtp }: PostOffice,
  log: Log,
  signal?: AbortSignal,
): Promise<boolean> {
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
