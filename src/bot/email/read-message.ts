import { simpleParser, type Attachment, type ParsedMail } from 'mailparser';
import { sha256 } from '../../gate/content/json.ts';
import { messageOf } from '../../gate/errors.ts';
import { decodeText, encodingOf, startsWithUtf8Mark } from '../../gate/text/encoding.ts';
import type { Stamps } from './authentication.ts';
import { htmlText, STRUCK_OUT } from './html-text.ts';
import { readMachineMail } from './machine-mail.ts';
import type { Sender } from './signature-line.ts';

/** Room for a bounce that returns the largest mail that we send. */
export const LARGEST_MESSAGE = 20 * 1024 * 1024;
const LONGEST_BODY = 1_000_000;
const MAX_LINES = 30_000;
/** A larger picture in the text may be a marked-up screenshot. */
const LARGEST_LOGO = 100 * 1024;
/** Outlook's name for a picture in a signature. A gateway may have removed its Content-ID. */
const LOGO_NAME = /^image0\d\d\.\w+$/;

const RECIPIENT_HEADERS = ['to', 'cc', 'delivered-to', 'x-original-to', 'envelope-to', 'x-envelope-to'];

export interface Reply {
  kind: 'reply';
  /** The same for a message that is seen twice. */
  id: string;
  messageId: string | undefined;
  /** Every recipient header as one text, in which to look for a key. */
  recipients: string;
  sender: Sender;
  subject: string;
  body: string;
  /** Names of attached documents. Logos, cards and signatures are left out. */
  attachments: string[];
  stamps: Stamps;
}

export type Message =
  | Reply
  /** `returned` is the start of the raw message, which names the mail that failed. */
  | { kind: 'bounce'; recipients: string; cause: string; returned: string }
  | { kind: 'automatic'; what: string }
  | { kind: 'unreadable'; why: string };

/** `alternative`: the plain and HTML parts are two forms of one text, rather than two texts. */
function bodyOf({ text = '', html }: ParsedMail, alternative: boolean): string {
  if (text.length > LONGEST_BODY || (html || '').length > 4 * LONGEST_BODY) {
    throw new Error('Its text is longer than any reply.');
  }
  const plainServes = alternative && text.trim() !== '';
  // The plain part does not show that words were struck out.
  const fromHtml =
    html && (!plainServes || /<(?:s|strike|del)[\s>]|line-through/i.test(html)) ? htmlText(html) : '';
  const parts = alternative
    ? [plainServes && !fromHtml.includes(STRUCK_OUT) ? text : fromHtml]
    : [text, fromHtml];
  const body = parts.filter(Boolean).join('\n\n');
  if (body.split(/\r\n?|\n/).length > MAX_LINES) throw new Error('It has more lines than any reply.');
  return body;
}

function documentsOf(mail: ParsedMail): string[] {
  const isDecoration = ({ contentType, cid, size, filename = '' }: Attachment): boolean =>
    /signature|vcard|ms-tnef|pgp-keys|email-reaction/i.test(contentType) ||
    (contentType.startsWith('image/') && (Boolean(cid) || LOGO_NAME.test(filename)) && size <= LARGEST_LOGO);
  return mail.attachments.filter((file) => !isDecoration(file)).flatMap(({ filename }) => filename ?? []);
}

/** A message that was saved by an editor or a Windows shell may have gained a byte-order mark, or become UTF-16. */
function asDelivered(raw: Buffer): Buffer {
  const bytes =
    encodingOf(raw) === 'utf-8'
      ? raw.subarray(startsWithUtf8Mark(raw) ? 3 : 0)
      : Buffer.from(decodeText(raw, 'It'));
  return bytes.subarray(/^\s*/.exec(bytes.toString('latin1', 0, 100))?.[0].length);
}

async function parse(raw: Buffer): Promise<Message> {
  const mail = await simpleParser(raw, {
    keepDeliveryStatus: true,
    keepCidLinks: true,
    skipHtmlToText: true,
    skipTextToHtml: true,
    skipTextLinks: true,
    checksumAlgo: false,
    maxHeadSize: 256 * 1024,
    maxChildNodes: 200,
  });
  const headers = (name: string): string[] =>
    mail.headerLines
      .filter(({ key }) => key === name)
      .map(({ line }) => line.slice(line.indexOf(':') + 1))
      .map((value) => value.replace(/\s+/g, ' ').trim());
  const recipients = RECIPIENT_HEADERS.flatMap(headers).join(', ');
  const [from, ...others] = mail.from?.value ?? [];
  const subject = (mail.subject ?? '').slice(0, 1000);
  const body = bodyOf(mail, /multipart\/alternative/i.test(raw.toString('latin1')));

  const machine = readMachineMail({
    header: (name) => headers(name)[0],
    from: from?.address || from?.name || '',
    subject,
    body,
    status: mail.attachments
      .find(({ contentType }) => /^message\/(?:global-)?delivery-status$/i.test(contentType))
      ?.content.toString('utf8', 0, 100_000),
  });
  if (machine?.kind === 'bounce')
    return { ...machine, recipients, returned: raw.toString('latin1', 0, 200_000) };
  if (machine) return machine;

  // With two senders, the server may have authenticated one while we read the other.
  if (!from?.address || others.length > 0 || headers('from').length > 1) {
    throw new Error('It does not have exactly one sender.');
  }
  return {
    kind: 'reply',
    id: sha256(
      `${from.address}\n${mail.messageId ?? headers('date').join()}\n${body.replace(/\s+/g, '')}`,
    ).slice(0, 32),
    messageId: /^<[!-~]{1,250}>$/.test(mail.messageId ?? '') ? mail.messageId : undefined,
    recipients,
    sender: { name: from.name.slice(0, 200), address: from.address },
    subject,
    body,
    attachments: documentsOf(mail),
    stamps: {
      results: headers('authentication-results'),
      authAs: headers('x-ms-exchange-organization-authas'),
    },
  };
}

/**
 * Classifies a raw message as a reply, a final bounce, automatic mail or unreadable. It never throws.
 * @param raw `undefined` for a message that was too large to fetch.
 */
export async function readMessage(raw: Buffer | undefined): Promise<Message> {
  if (!raw || raw.length > LARGEST_MESSAGE) return { kind: 'unreadable', why: 'It is larger than 20 MB.' };
  try {
    return await parse(asDelivered(raw));
  } catch (error) {
    return { kind: 'unreadable', why: messageOf(error) };
  }
}
