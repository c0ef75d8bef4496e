import { detectExtension } from 'nodemailer/lib/mime-funcs';
import { formatSize, MAX_ATTACHMENT_BYTES } from '../../gate/content/attachments.ts';
import { MAX_CONTENT_BYTES } from '../../gate/content/content.ts';
import { typeOf, type Mail, type Part } from './parse.ts';
import { Refusal } from './refusal.ts';

/** A message's parts, as nodemailer takes them. */
export interface Parts {
  text?: string | undefined;
  html?: string | undefined;
  icalEvent?: { method: string; content: string } | undefined;
  attachments?: AttachedFile[] | undefined;
}

interface AttachedFile {
  filename: string;
  contentType: string;
  contentDisposition: string | undefined;
  cid: string | undefined;
  content: Buffer;
}

const SEALED_MESSAGE = /^(?:multipart\/(?:signed|encrypted)|application\/(?:x-)?pkcs7-mime)$/;
const SEAL = /^application\/(?:pgp-(?:signature|encrypted)|(?:x-)?pkcs7-(?:signature|mime))$/;
const INLINE_PGP = /^-----BEGIN PGP (?:SIGNED )?MESSAGE-----/m;
/** Some mail programs show these in place of the HTML, and a reviewer's edit would not reach them. */
const OTHER_BODY = /^text\/(?:x-amp-html|watch-html)$/;
/** Without these, a file's bytes would be read differently. */
const KEPT_PARAMETERS = ['charset', 'method'];

const isInBody = ({ contentDisposition }: Part): boolean => contentDisposition !== 'attachment';

/** @throws {Refusal} The message is signed, encrypted or too large. */
export function readParts(mail: Mail): { parts: Parts; leftOut: string[] } {
  refuseSealed(mail);
  const html = mail.html || undefined;
  // The parser derives a text from a message that is only HTML.
  const text = typeOf(mail).value.toLowerCase() === 'text/html' ? undefined : mail.text;
  const otherBodies = mail.attachments.filter((part) => OTHER_BODY.test(part.contentType) && isInBody(part));
  const invitation = mail.attachments.find((part) => part.contentType === 'text/calendar' && isInBody(part));
  // nodemailer attaches a copy of the invitation by itself, which then has the reviewer's edits too.
  const files = mail.attachments.filter(
    (part) => !otherBodies.includes(part) && !(invitation && isCopyOf(invitation, part)),
  );
  const parts = {
    text: html && !text?.trim() ? undefined : (text ?? ''),
    html,
    icalEvent: invitation && eventOf(invitation),
    attachments: files.length > 0 ? files.map((part, index) => fileOf(part, index, html)) : undefined,
  };
  refuseOversized(parts);
  return { parts, leftOut: otherBodies.map(({ contentType }) => contentType) };
}

function refuseSealed(mail: Mail): void {
  // A signature among the top-level attachments is an ordinary file, such as that of a release.
  const isSeal = ({ contentType, partId }: Part): boolean =>
    SEAL.test(contentType) && Boolean(partId?.includes('.'));
  const type = typeOf(mail).value.toLowerCase();
  if (SEALED_MESSAGE.test(type) || mail.attachments.some(isSeal) || INLINE_PGP.test(mail.text ?? ''))
    throw new Refusal(
      554,
      'This message is signed or encrypted. A reviewer must be able to read and edit it, and the gate builds it anew, so send it without S/MIME or PGP.',
    );
}

function refuseOversized({ text = '', html = '', icalEvent, attachments = [] }: Parts): void {
  const sizes = [
    ['body', Buffer.byteLength(text + html + (icalEvent?.content ?? '')), MAX_CONTENT_BYTES],
    ['attachments', attachments.reduce((sum, { content }) => sum + content.length, 0), MAX_ATTACHMENT_BYTES],
  ] as const;
  for (const [name, size, limit] of sizes)
    if (size > limit)
      throw new Refusal(
        552,
        `The message has ${formatSize(size)} of ${name}. The limit is ${formatSize(limit)}.`,
      );
}

function isCopyOf(invitation: Part, part: Part): boolean {
  const lines = ({ content }: Part): string => content.toString('latin1').replaceAll('\r', '').trim();
  return /^(?:text\/calendar|application\/ics)$/.test(part.contentType) && lines(part) === lines(invitation);
}

function eventOf(part: Part): Parts['icalEvent'] {
  const { charset = 'utf-8', method } = typeOf(part).params;
  let content: string;
  try {
    content = new TextDecoder(/ascii$/i.test(charset) ? 'utf-8' : charset).decode(part.content);
  } catch {
    throw new Refusal(554, `The calendar part has the unknown charset ${charset}. Send it as UTF-8.`);
  }
  return { method: (method ?? /^METHOD:(\w+)/im.exec(content)?.[1] ?? 'PUBLISH').toUpperCase(), content };
}

function fileOf(part: Part, index: number, html = ''): AttachedFile {
  const { value, params } = typeOf(part);
  const type = value.toLowerCase();
  const parameters = KEPT_PARAMETERS.flatMap((name) =>
    /^[\w.:-]+$/.test(params[name] ?? '') ? `${name}=${params[name]}` : [],
  );
  // Some programs give every file an id. With one, nodemailer makes it part of the HTML, where it may not be listed.
  const isEmbedded = html.includes(`cid:${part.cid}`) || (part.related && isInBody(part));
  const cid = isEmbedded ? part.cid : undefined;
  // Named only where nodemailer would choose otherwise, since each field is one more for the reviewer to read.
  const usual = type.startsWith('message/') || (cid && type.startsWith('image/')) ? 'inline' : 'attachment';
  const disposition =
    part.contentDisposition && (part.contentDisposition === 'inline' ? 'inline' : 'attachment');
  return {
    filename:
      part.filename ?? `attachment-${index + 1}.${type === 'message/rfc822' ? 'eml' : detectExtension(type)}`,
    contentType: [type, ...parameters].join('; '),
    contentDisposition: disposition === usual ? undefined : disposition,
    cid,
    content: part.content,
  };
}
