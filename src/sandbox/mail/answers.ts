import { randomUUID } from 'node:crypto';
import { el, toHtml, type Child } from '../markup.ts';
import type { BounceOptions, Mail, ReplyOptions } from './mail.ts';
import { stampAsMicrosoft365 } from './providers.ts';
import MailComposer from 'nodemailer/lib/mail-composer';

export function replySubject({ subject }: Mail, automatic = false): string {
  return `${automatic ? 'Automatic reply' : 'Re'}: ${subject.replace(/^Re: /i, '')}`;
}

export async function buildReply(mail: Mail, text: string, options: ReplyOptions = {}): Promise<Buffer> {
  const { from = mail.envelope.to[0] ?? '', format = 'both', automatic, microsoft365 } = options;
  const { to = from === mail.from ? mail.to.join(', ') : (mail.replyTo ?? mail.from) } = options;
  const quoted = quote(mail, options.quote ?? 'gmail');
  const lines = text.split('\n').map((line) => el('div', line || el('br')));
  const typed = el('div', { dir: 'ltr' }, lines);
  const composer = new MailComposer({
    from,
    to,
    subject: options.subject ?? replySubject(mail, automatic),
    ...(mail.messageId && {
      inReplyTo: mail.messageId,
      references: `${mail.headers.references ?? ''} ${mail.messageId}`.trim(),
    }),
    headers: {
      'Delivered-To': to,
      ...(automatic && { 'Auto-Submitted': 'auto-replied' }),
      ...options.headers,
    },
    ...(format !== 'html' && { text: `${text}\n${quoted.text}` }),
    ...(format !== 'text' && { html: toHtml([typed, quoted.html]) }),
    newline: 'windows',
  });
  const raw = await composer.compile().build();
  return microsoft365 ? stampAsMicrosoft365(raw, from, microsoft365) : raw;
}

function quote(mail: Mail, style: NonNullable<ReplyOptions['quote']>): { text: string; html: Child } {
  if (style === 'none') return { text: '', html: '' };
  const sender = `${mail.fromName} <${mail.from}>`.trim();
  const sent = mail.receivedAt.toLocaleString('en-US', {
    dateStyle: 'medium',
    timeStyle: 'short',
    timeZone: 'UTC',
  });
  const body = mail.html ? { html: mail.html } : el('pre', mail.text);
  if (style === 'gmail') {
    const line = `On ${sent} ${sender} wrote:`;
    return {
      text: `\n${line}\n\n${mail.text.trimEnd().replaceAll(/^/gm, '> ')}\n`,
      html: el('div.gmail_quote', el('div.gmail_attr', line), el('blockquote.gmail_quote', body)),
    };
  }
  const fields = Object.entries({
    From: sender,
    Sent: sent,
    To: mail.envelope.to.join('; '),
    Subject: mail.subject,
  });
  const header = fields.map(([name, value]) => [el('b', `${name}:`), ` ${value}`, el('br')]);
  return {
    text: `\n${'_'.repeat(32)}\n${fields.map((field) => field.join(': ')).join('\n')}\n\n${mail.text}`,
    html: [el('hr'), el('div', { id: 'divRplyFwdMsg' }, header), el('div', body)],
  };
}

/** A delivery status notification, as RFC 3464 lays it out. */
export function buildBounce(mail: Mail, options: BounceOptions = {}): Buffer {
  const { action = 'failed', recipient = mail.envelope.to[0] ?? '' } = options;
  const failed = action === 'failed';
  const status = options.status ?? (failed ? '5.1.1' : '4.4.1');
  const reason = failed ? `550 ${status} No such user` : `451 ${status} No answer from the host`;
  const boundary = randomUUID();
  const head = [
    'Return-Path: <>',
    `Delivered-To: ${mail.envelope.from}`,
    'From: Mail Delivery System <MAILER-DAEMON@sandbox.example>',
    `To: ${mail.envelope.from}`,
    `Subject: ${failed ? 'Undelivered Mail Returned to Sender' : 'Delayed Mail (still being retried)'}`,
    `Date: ${new Date().toUTCString()}`,
    `Message-ID: <${randomUUID()}@sandbox.example>`,
    'Auto-Submitted: auto-replied',
    'MIME-Version: 1.0',
    `Content-Type: multipart/report; report-type=delivery-status; boundary="${boundary}"`,
    '',
    `--${boundary}`,
    'Content-Type: text/plain; charset=utf-8',
    '',
    `Your message to ${recipient} ${failed ? 'could not be delivered' : 'has not been delivered yet'}: ${reason}`,
    '',
    `--${boundary}`,
    'Content-Type: message/delivery-status',
    '',
    'Reporting-MTA: dns; sandbox.example',
    '',
    `Final-Recipient: rfc822; ${recipient}`,
    `Action: ${action}`,
    `Status: ${status}`,
    `Diagnostic-Code: smtp; ${reason}`,
    '',
    `--${boundary}`,
    'Content-Type: message/rfc822',
    '',
    '',
  ];
  return Buffer.concat([Buffer.from(head.join('\r\n')), mail.raw, Buffer.from(`\r\n--${boundary}--\r\n`)]);
}
