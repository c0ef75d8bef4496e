import { simpleParser, type AddressObject } from 'mailparser';
import { pick } from '../match.ts';
import { buildBounce, buildReply } from './answers.ts';
import type { Mail } from './mail.ts';
import { buildNewMail, mailtosIn, parseMailto } from './mailto.ts';

/** A mail that did not come by SMTP has no `delivery`, and its headers give the envelope. */
export async function parseMail(raw: Buffer, delivery?: Pick<Mail, 'envelope' | 'login'>): Promise<Mail> {
  const parsed = await simpleParser(raw, { skipHtmlToText: true, skipTextToHtml: true });
  const headers = new Map<string, string>();
  for (const { key, line } of parsed.headerLines) {
    const value = line
      .slice(line.indexOf(':') + 1)
      .replaceAll(/\r?\n[ \t]+/g, ' ')
      .trim();
    headers.set(key, headers.has(key) ? `${headers.get(key)}\n${value}` : value);
  }
  const [text, html] = [parsed.text ?? '', parsed.html || ''];
  const mail: Mail = {
    envelope: delivery?.envelope ?? { from: addresses(parsed.from)[0] ?? '', to: addresses(parsed.to) },
    login: delivery?.login,
    id: 0,
    receivedAt: new Date(),
    from: addresses(parsed.from)[0] ?? '',
    fromName: parsed.from?.value[0]?.name ?? '',
    to: addresses(parsed.to),
    replyTo: addresses(parsed.replyTo)[0],
    subject: parsed.subject ?? '',
    messageId: parsed.messageId,
    headers: Object.fromEntries(headers),
    text,
    html,
    links: linksIn(text, html),
    mailtos: mailtosIn(html),
    attachments: parsed.attachments.map(({ filename = 'attachment', contentType, content }) => ({
      filename,
      contentType,
      content,
    })),
    raw,
    reply: (answer, options) => buildReply(mail, answer, options),
    replyByLink: async (label, { from = mail.envelope.to[0] ?? '' } = {}) =>
      buildNewMail(from, parseMailto(pick('mailto link', mail.mailtos, label).url)),
    bounce: (options) => buildBounce(mail, options),
  };
  return mail;
}

/** A web address in running text, without the punctuation after it. */
export const TEXT_LINK = /(\bhttps?:\/\/[^\s<>"]*[^\s<>".,;:!?')\]])/g;

function linksIn(text: string, html: string): string[] {
  const targets = [...html.matchAll(/<a\s[^<>]*?\bhref=(["'])(https?:.*?)\1/gi)];
  const inHtml = targets.map((match) => (match[2] ?? '').replaceAll('&amp;', '&'));
  return [...new Set([...inHtml, ...(text.match(TEXT_LINK) ?? [])])];
}

function addresses(header: AddressObject | AddressObject[] | undefined): string[] {
  return [header ?? []].flat().flatMap(({ value }) => value.flatMap(({ address }) => address || []));
}
