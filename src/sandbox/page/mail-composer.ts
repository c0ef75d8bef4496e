import { replySubject } from '../mail/answers.ts';
import type { Mail } from '../mail/mail.ts';
import { isMailto, parseMailto } from '../mail/mailto.ts';
import { el, type Attributes, type Child } from '../markup.ts';
import { domId } from './controls.ts';
import { hrefTo, type Visit } from './visit.ts';

/** `what` is `reply` or a `mailto:` URL. */
export function composerHref(visit: Visit, mail: Mail, what: string): string {
  const { part } = visit;
  return hrefTo(visit, { at: 'mail', open: String(mail.id), ...(part && { part }), compose: what });
}

export function renderMailComposer(visit: Visit, mail: Mail, what: string): Child {
  const isReply = !isMailto(what);
  const { to, subject, text } = isReply
    ? { to: mail.replyTo ?? mail.from, subject: replySubject(mail), text: '' }
    : parseMailto(what);
  const field = (label: string, attributes: Attributes): Child =>
    el('label', el('span.note', label), el('input', { autocomplete: 'off', ...attributes }));
  return el(
    'form.mail-composer',
    {
      id: domId({ reader: visit, id: String(mail.id) }, what),
      'aria-label': isReply ? 'Reply' : 'New mail',
      'data-reply-to': isReply && mail.id,
    },
    field('From', { name: 'from', value: mail.envelope.to[0], required: true }),
    field('To', { name: 'to', value: to, required: true }),
    field('Subject', { name: 'subject', value: subject }),
    // A parser drops the first line break in a text area.
    el('textarea', { name: 'text', 'aria-label': 'Your mail' }, `\n${text}`),
    el(
      'footer',
      el('button.button.primary', 'Send'),
      el('a.button', { href: hrefTo(visit, { open: String(mail.id) }) }, 'Discard'),
      isReply && el('span.note', 'The mail above is quoted under your words.'),
    ),
  );
}
