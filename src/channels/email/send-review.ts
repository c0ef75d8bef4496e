import type { Sending } from '../../gate/channel.ts';
import type { Json } from '../../gate/content/json.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { revealHidden } from '../../gate/text/reveal.ts';
import { addresseeApproved } from './addressee.ts';
import type { MailBody } from './body/blocks.ts';
import { digestReceiptOf } from './digest/digest.ts';
import { joinDigest, remindOfDigest, updateInDigest } from './digest/send-digest.ts';
import { answerOptions, composeMail, type Mailer } from './mailer.ts';
import { closingMail, escalationMail } from './notice-mails.ts';
import { addressWithKey, forgetSentTexts, issueKey, keepSentText } from './reply-keys.ts';
import { requestMail, type Occasion } from './request-mail.ts';
import { isTooLarge, type OutgoingMail } from './smtp.ts';
import { threadOf, withMessage, type Thread } from './thread.ts';

/** Attachment types that are safe to declare. A mail program may run or inline others: HTML, an invitation, a message. */
const INERT_TYPE = /^(?:image\/(?:png|jpeg|gif|webp)|application\/(?:pdf|zip|vnd\.openxml[\w.-]+))$/;

async function filesOf({ desk }: Mailer, view: ReviewView): Promise<OutgoingMail['attachments']> {
  const files = [];
  for (const { filename, contentType = '', bytes } of view.attachments) {
    if (!bytes) continue;
    const content = await desk.attachment(view.id, bytes.sha256);
    if (!content) throw new Error('An attachment is missing from the store.');
    files.push({
      filename: revealHidden(filename.replace(/\s+/g, ' ')),
      contentType: INERT_TYPE.test(contentType) ? contentType : 'application/octet-stream',
      content: Buffer.from(content),
    });
  }
  return files;
}

async function ask(mailer: Mailer, view: ReviewView, occasion: Occasion, sending?: Sending): Promise<Thread> {
  const { desk, replyTo, timeZone } = mailer;
  const ways = await answerOptions(mailer, view);
  const thread = threadOf(view);

  async function send(attached: boolean): Promise<Thread> {
    const { body, shortened } = requestMail(view, { ...ways, occasion, timeZone, attached });
    const bounceKey = await issueKey(desk, 'bounce', view, { shortened });
    const replyKey = replyTo && (await issueKey(desk, 'reply', view, { shortened }));
    // A reminder that bounces does not undo the request that arrived.
    const isReminder = occasion === 'reminder';
    const id = isReminder ? `reminder.${bounceKey}` : `${bounceKey}.${occasion}${thread.references.length}`;
    const mail = composeMail(mailer, body, { to: view.address, thread, id, replyKey });
    if (replyTo && !isReminder) mail.bounceTo = addressWithKey(replyTo, bounceKey);
    if (attached) mail.attachments = await filesOf(mailer, view);
    if (replyTo) await keepSentText(desk, view, mail.text);
    await sending?.begin();
    return withMessage(thread, await mailer.smtp.send(mail, sending?.signal));
  }

  return send(true).catch((error: unknown) => {
    if (ways.link && view.attachments.length > 0 && isTooLarge(error)) return send(false);
    throw error;
  });
}

async function tell(mailer: Mailer, view: ReviewView, body: MailBody): Promise<Thread> {
  const thread = threadOf(view);
  const id = `closed.${view.id}.${view.delivery}`;
  const sent = await mailer.smtp.send(composeMail(mailer, body, { to: view.address, thread, id }));
  return { ...withMessage(thread, sent), closed: true };
}

export async function present(mailer: Mailer, view: ReviewView, sending: Sending): Promise<Json> {
  if (view.role === 'notice') return tell(mailer, view, escalationMail(view, mailer.timeZone));
  // A digest is only a link. Without one, each draft needs a mail of its own, which a reply can decide.
  const digested = view.campaign !== undefined && (await answerOptions(mailer, view)).link !== undefined;
  return digested ? joinDigest(mailer, view, sending) : ask(mailer, view, 'request', sending);
}

export async function remind(mailer: Mailer, view: ReviewView): Promise<void> {
  await (digestReceiptOf(view) ? remindOfDigest(mailer, view) : ask(mailer, view, 'reminder'));
}

/** A sent mail cannot be updated, so most changes send no mail. */
export async function update(mailer: Mailer, view: ReviewView): Promise<Json | undefined> {
  if (digestReceiptOf(view)) return updateInDigest(mailer, view);
  if (view.open) {
    return view.shown?.hash === view.seen.hash || addresseeApproved(view)
      ? undefined
      : ask(mailer, view, 'change');
  }
  // Past the deadline, replies that were sent in time are still being read.
  if (view.status === 'pending' && view.copyStage === view.stage && !view.abandoned) return undefined;
  await forgetSentTexts(mailer.desk, view);
  const body = threadOf(view).closed ? undefined : closingMail(view, mailer.timeZone);
  return body && tell(mailer, view, body);
}
