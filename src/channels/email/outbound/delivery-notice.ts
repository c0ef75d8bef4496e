import { messageIdOf, recipientsOf } from '../../../gate/sending/message.ts';
import type { SenderNotice } from '../../../gate/sending/outbound.ts';
import { clip, listOf } from '../../../gate/text/format.ts';
import { revealHidden } from '../../../gate/text/reveal.ts';
import type { MailBody } from '../body/blocks.ts';
import { bodyHtml } from '../body/html.ts';
import { bodyText } from '../body/text.ts';
import type { Mailbox, OutgoingMail } from '../smtp.ts';

const WORDS = {
  none: { subject: 'Not sent', title: 'Your mail was not sent', next: 'The gate will not send it later.' },
  some: {
    subject: 'Not sent to everyone',
    title: 'Your mail did not go to everyone',
    next: 'The gate will not try again.',
  },
  unknown: {
    subject: 'Not confirmed',
    title: 'Your mail may not have been sent',
    next: 'Do not send it again yet: it may have arrived. The operator can find out, and decides with human-gate outbox.',
  },
};

/** Not in the format of a bounce, or a mailing program would strike a good address off its list after a rejection. */
export function deliveryNotice(notice: SenderNotice, from: Mailbox): OutgoingMail {
  const { message, extent, reviewId, owner, to } = notice;
  const { subject: prefix, title, next } = WORDS[extent];
  const subject = clip(revealHidden(message.subject?.replace(/\s+/g, ' ') || '(no subject)'), 200);
  const fields = [
    { label: 'To', value: listOf(recipientsOf(message), 20) },
    { label: 'Subject', value: subject },
    { label: 'Review', value: reviewId },
  ];
  const body: MailBody = [
    { kind: 'title', text: title },
    {
      kind: 'notice',
      tone: extent === 'unknown' ? 'warning' : 'bad',
      label: 'What happened',
      text: notice.summary,
    },
    ...notice.details.map(
      ({ label, value }) => ({ kind: 'notice', tone: 'plain', label, text: value }) as const,
    ),
    { kind: 'paragraph', text: next },
    { kind: 'fields', fields },
  ];
  return {
    from,
    to,
    owner,
    subject: `${prefix}: ${subject}`,
    messageId: `<${notice.id}@${from.address.split('@')[1]}>`,
    references: [messageIdOf(message, reviewId)],
    isAnswer: true,
    text: bodyText(body),
    html: bodyHtml(body),
  };
}
