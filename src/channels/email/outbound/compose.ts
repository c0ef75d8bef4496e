import type { SendMailOptions } from 'nodemailer';
import type { Blobs } from '../../../gate/content/attachments.ts';
import { messageIdOf } from '../../../gate/sending/message.ts';
import type { Handover } from '../../../gate/sending/outbound.ts';

/** The approved message as nodemailer takes it. A Bcc is in the envelope alone, so no header can give it away. */
export function composeApproved({ message, recipients, reviewId }: Handover, blobs: Blobs): SendMailOptions {
  const { bcc: _bcc, envelope, to, cc, replyTo, attachments, ...fields } = message;
  const given = Object.entries({ ...fields, to, cc, replyTo }).filter(
    ([, value]) => value != null && !(Array.isArray(value) && value.length === 0),
  );
  return {
    ...Object.fromEntries(given),
    messageId: messageIdOf(message, reviewId),
    envelope: { from: (envelope?.from ?? message.from).address, to: recipients },
    attachments: attachments.map(({ content, ...file }) => {
      const bytes = blobs.get(content.sha256);
      if (!bytes) throw new Error(`The store has lost the attachment ${file.filename ?? content.sha256}.`);
      return { ...file, content: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) };
    }),
  } as SendMailOptions;
}
