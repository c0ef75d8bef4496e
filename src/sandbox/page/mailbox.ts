import { isForApp } from '../mail/imap.ts';
import type { Inbox } from '../mail/inbox.ts';
import type { Mail } from '../mail/mail.ts';
import { isMailto } from '../mail/mailto.ts';
import { TEXT_LINK } from '../mail/received-mail.ts';
import { el, type Child } from '../markup.ts';
import { avatar, clock, emptyState, fileLink } from './conversation.ts';
import { composerHref, renderMailComposer } from './mail-composer.ts';
import { outward } from './rich-text.ts';
import { hrefTo, type Visit } from './visit.ts';

/**
 * Scripts, forms and remote content are off. Web links open in a tab of their own, outside the frame's limits, and a
 * click on a `mailto:` link takes the page to its composer.
 */
export const FRAME_PERMISSIONS =
  'allow-popups allow-popups-to-escape-sandbox allow-top-navigation-by-user-activation';

const ANY_LINK = new RegExp(String.raw`(\bmailto:[^\s<>"]+|${TEXT_LINK.source.slice(1, -1)})`);
const PARTS = { html: 'HTML', text: 'Text', source: 'Source' };

export function renderMailbox(visit: Visit, inbox: Inbox): Child {
  const mails = inbox.messages();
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
        el('b.grow', isForApp(mail) ? `↩ ${mail.from}` : mail.envelope.to.join(', ')),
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
    renderMail(visit, open, inbox),
  );
}

function renderMail(visit: Visit, mail: Mail, inbox: Inbox): Child {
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
    isForApp(mail) && el('div.note', { role: 'status' }, readingStatus(mail, inbox)),
    mail.attachments.map(({ filename, content }, index) =>
      fileLink(`/mail/${mail.id}/attachments/${index}`, filename, content),
    ),
  );
  return el(
    'article.mail',
    { id: `mail-${mail.id}` },
    el('h2', mail.subject || '(no subject)'),
    el(
      'div.sender',
      avatar({ id: mail.from, realName: mail.fromName || mail.from }),
      sender,
      !isForApp(mail) && el('a.button', { href: composerHref(visit, mail, 'reply') }, 'Reply'),
    ),
    el('nav.tabs', { 'aria-label': 'Parts of the mail' }, tabs),
    shown === 'html'
      ? el('iframe', {
          title: 'The mail as HTML',
          sandbox: FRAME_PERMISSIONS,
          src: `/mail/${mail.id}/html?as=${encodeURIComponent(visit.user.name)}`,
        })
      : el(
          'div.prose.letter',
          { tabindex: 0 },
          shown === 'text' ? linked(visit, mail) : mail.raw.toString('utf8', 0, 500_000),
        ),
    visit.compose && renderMailComposer(visit, mail, visit.compose),
  );
}

function readingStatus({ fetchedAt }: Mail, { imapUrl }: Inbox): string {
  if (fetchedAt) return '✓ The app has read this.';
  return imapUrl
    ? 'In the app’s mailbox, not read yet. The app reads it through IMAP_URL.'
    : 'The app cannot read this: the sandbox was started without imapPort.';
}

function linked(visit: Visit, mail: Mail): Child {
  return mail.text.split(ANY_LINK).map((part, index) => {
    if (index % 2 === 0) return part;
    return el('a', isMailto(part) ? { href: composerHref(visit, mail, part) } : outward(part), part);
  });
}
