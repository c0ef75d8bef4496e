import type { Mail } from '../mail/mail.ts';
import { TEXT_LINK } from '../mail/received-mail.ts';
import { el, type Child } from '../markup.ts';
import { avatar, clock, emptyState, fileLink } from './conversation.ts';
import { outward } from './rich-text.ts';
import { hrefTo, type Visit } from './visit.ts';

/** Scripts, forms and remote content are off. Links open in a tab of their own, outside the frame's limits. */
export const FRAME_PERMISSIONS = 'allow-popups allow-popups-to-escape-sandbox';

const PARTS = { html: 'HTML', text: 'Text', source: 'Source' };

export function renderMailbox(visit: Visit, mails: Mail[]): Child {
  const open = mails.find(({ id }) => String(id) === visit.open) ?? mails.at(-1);
  if (!open) return emptyState('No mail yet', 'Mail sent to any address lands here, and goes no further.');
  const rows = mails.toReversed().map((mail) =>
    el(
      'a',
      {
        id: `row-${mail.id}`,
        href: hrefTo(visit, { open: String(mail.id) }),
        'aria-current': mail === open && 'true',
      },
      el(
        'div.byline',
        el('b.grow', mail.envelope.to.join(', ')),
        el('span.note', clock(mail.receivedAt.getTime(), visit)),
      ),
      el('div', mail.subject),
      el('div.note', mail.text.slice(0, 120)),
    ),
  );
  return el(
    'div.mailbox',
    { id: 'mailbox' },
    el('nav.mails', { 'aria-label': 'Mails' }, rows),
    renderMail(visit, open),
  );
}

function renderMail(visit: Visit, mail: Mail): Child {
  const parts = Object.entries(PARTS).filter(([part]) => part !== 'html' || mail.html);
  const shown = parts.find(([part]) => part === visit.part)?.[0] ?? parts[0]?.[0];
  const tabs = parts.map(([part, label]) =>
    el(
      'a',
      { href: hrefTo(visit, { open: String(mail.id), part }), 'aria-current': part === shown && 'true' },
      label,
    ),
  );
  const sender = el(
    'div.grow',
    el('div', el('b', mail.fromName), el('span.note', ` <${mail.from}>`)),
    el('div.note', `to ${mail.to.join(', ')}`, mail.replyTo && ` · replies to ${mail.replyTo}`),
    mail.attachments.map(({ filename, content }, index) =>
      fileLink(`/mail/${mail.id}/attachments/${index}`, filename, content),
    ),
  );
  return el(
    'article.mail',
    { id: `mail-${mail.id}` },
    el('h2', mail.subject || '(no subject)'),
    el('div.sender', avatar({ id: mail.from, realName: mail.fromName || mail.from }), sender),
    el('nav.tabs', { 'aria-label': 'Parts of the mail' }, tabs),
    shown === 'html'
      ? el('iframe', { title: 'The mail as HTML', sandbox: FRAME_PERMISSIONS, src: `/mail/${mail.id}/html` })
      : el(
          'div.prose.letter',
          { tabindex: 0 },
          shown === 'text' ? linked(mail.text) : mail.raw.toString('utf8', 0, 500_000),
        ),
  );
}

function linked(text: string): Child {
  return text.split(TEXT_LINK).map((part, index) => (index % 2 === 1 ? el('a', outward(part), part) : part));
}
