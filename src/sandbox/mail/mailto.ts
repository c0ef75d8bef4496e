import { unescape } from 'node:querystring';
import { DomUtils, parseDocument } from 'htmlparser2';
import MailComposer from 'nodemailer/lib/mail-composer';

/** A plain mail that answers no other, as a `mailto:` link composes it. */
export interface NewMail {
  to: string;
  subject: string;
  text: string;
}

type Anchor = ReturnType<typeof DomUtils.findAll>[number];

export const isMailto = (url: string): boolean => /^mailto:/i.test(url);

/** As RFC 6068 has it, a `+` is a plus sign and not a space. Like most clients, it ignores other headers. */
export function parseMailto(url: string): NewMail {
  const [, to = '', query = ''] = /^mailto:([^?#]*)\??([^#]*)/i.exec(url) ?? [];
  const field = (name: string): string =>
    unescape(new RegExp(`(?:^|&)${name}=([^&]*)`, 'i').exec(query)?.[1] ?? '');
  return {
    to: unescape(to) || field('to'),
    subject: field('subject'),
    text: field('body').replaceAll('\r\n', '\n'),
  };
}

function mailtoAnchors(document: ReturnType<typeof parseDocument>): Anchor[] {
  return DomUtils.findAll(({ name, attribs }) => name === 'a' && isMailto(attribs.href ?? ''), document);
}

export function mailtosIn(html: string): { label: string; url: string }[] {
  return mailtoAnchors(parseDocument(html)).map((anchor) => ({
    label: DomUtils.textContent(anchor).trim(),
    url: anchor.attribs.href ?? '',
  }));
}

/** The same HTML, with other attributes on each `mailto:` link. */
export function redirectMailtos(
  html: string,
  attributesFor: (url: string) => Record<string, string>,
): string {
  const document = parseDocument(html);
  const anchors = mailtoAnchors(document);
  for (const { attribs } of anchors) Object.assign(attribs, attributesFor(attribs.href ?? ''));
  return anchors.length > 0 ? DomUtils.getOuterHTML(document) : html;
}

export function buildNewMail(from: string, { to, subject, text }: NewMail): Promise<Buffer> {
  const headers = { 'Delivered-To': to };
  return new MailComposer({ from, to, subject, text, headers, newline: 'windows' }).compile().build();
}
