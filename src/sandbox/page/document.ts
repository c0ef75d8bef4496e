import type { Inbox } from '../mail/inbox.ts';
import { el, toHtml, type Child } from '../markup.ts';
import { lookUp, type Channel } from '../slack/directory.ts';
import { canEnter } from '../slack/interactions.ts';
import { openModalOf } from '../slack/person.ts';
import { APP } from '../slack/settings.ts';
import { renderBlocks } from './blocks.ts';
import { avatar, emptyState, renderFeed, renderThread, visiblePosts } from './conversation.ts';
import { renderLog } from './log.ts';
import { renderMailbox } from './mailbox.ts';
import { renderModal } from './modal.ts';
import { hrefTo, type Visit } from './visit.ts';

const LOCK = '🔒';
const ROLES = {
  member: '',
  guest: ' (guest)',
  sibling: ' (sibling workspace)',
  outsider: ' (external)',
  bot: '',
};

/** The whole page. The browser fetches it again after each change, and patches what differs. */
export function renderDocument(visit: Visit, inbox: Inbox, connected: boolean): string {
  const modal = openModalOf(visit);
  const head = el(
    'head',
    el('meta', { charset: 'utf-8' }),
    el('meta', { name: 'viewport', content: 'width=device-width, initial-scale=1' }),
    el('title', 'human-gate sandbox'),
    el('link', { rel: 'icon', href: 'data:,' }),
    el('link', { rel: 'stylesheet', href: '/page/style.css' }),
    el('script', { type: 'module', src: '/page/main.js' }),
  );
  const shell = el(
    'div.shell',
    { id: 'shell', inert: modal !== undefined },
    topBar(visit, connected),
    el('div.columns', sidebar(visit, inbox), content(visit, inbox)),
  );
  const body = el(
    'body',
    el('div', { id: 'app', 'data-as': visit.user.name }, shell, modal && renderModal(visit, modal)),
    el('div.toast', { id: 'toast', role: 'status' }),
    confirmDialog(),
  );
  return `<!doctype html>${toHtml(el('html', { lang: 'en' }, head, body))}`;
}

function topBar({ directory, user }: Visit, connected: boolean): Child {
  const people = directory.users
    .filter(({ kind, deleted }) => kind !== 'bot' && !deleted)
    .map((one) => el('option', { value: one.name, selected: one === user }, one.realName, ROLES[one.kind]));
  return el(
    'header.top',
    el('h1', 'human-gate ', el('span', 'sandbox')),
    el(
      connected ? 'span.status.connected.grow' : 'span.status.grow',
      connected ? 'App connected' : 'No app connected',
    ),
    el('label', { for: 'person' }, 'You are'),
    avatar(user),
    el('select', { id: 'person', 'aria-label': 'You are' }, people),
  );
}

function sidebar(visit: Visit, inbox: Inbox): Child {
  const { directory, user, workspace } = visit;
  const item = (at: string, icon: string, label: string, count = 0): Child =>
    el(
      'a',
      { href: hrefTo(visit, { at }), 'aria-current': at === visit.at && 'page', 'data-count': count },
      el(icon === LOCK ? 'span.icon.lock' : 'span.icon', { 'aria-hidden': 'true' }, icon),
      el('span.grow', label),
    );
  const fromOthers = (channel: Channel | undefined): number =>
    channel ? visiblePosts(visit, channel).filter(({ raw }) => raw.user !== user.id).length : 0;
  const channels = directory.channels.filter((channel) => channel.kind !== 'im' && canEnter(user, channel));
  const direct = directory.channels.find(({ kind, members }) => kind === 'im' && members.has(user.id));
  return el(
    'nav.sidebar',
    { 'aria-label': 'Workspace' },
    el('div.team', APP.teamName),
    el('h2', 'Channels'),
    channels
      .filter((channel) => !channel.archived || fromOthers(channel) > 0)
      .map((channel) =>
        item(channel.name, channel.kind === 'public' ? '#' : LOCK, channel.name, fromOthers(channel)),
      ),
    el('h2', 'Human Gate'),
    item('home', '⌂', 'Home'),
    item('messages', '❝', 'Messages', fromOthers(direct)),
    el('h2', 'Outside Slack'),
    item('mail', '✉\ufe0e', 'Mail', inbox.messages().length),
    item('log', '≡', 'API log', workspace.violations.length),
  );
}

function content(visit: Visit, inbox: Inbox): Child {
  const { at, directory, user } = visit;
  if (at === 'mail') return pane('Mail', 'Everyone’s mail, to and from the app', renderMailbox(visit, inbox));
  if (at === 'log') return pane('API log', 'What the app asked of Slack', renderLog(visit));
  if (at === 'home') return pane('Human Gate', 'Home', home(visit));
  const channel = at === 'messages' ? directory.direct([user.id]) : lookUp(directory.channels, at);
  if (!channel || !canEnter(user, channel)) {
    return pane(at, '', emptyState('Nothing to see here', `${user.realName} is not in this channel.`));
  }
  const [title, about] =
    channel.kind === 'im'
      ? ['Human Gate', 'Messages']
      : [`# ${channel.name}`, `${channel.members.size} members`];
  return [pane(title, about, renderFeed(visit, channel)), renderThread(visit, channel)];
}

function pane(title: string, about: string, inside: Child): Child {
  return el('main.pane', { id: 'main' }, el('header', el('h2', title), el('span.note', about)), inside);
}

function home(visit: Visit): Child {
  const view = visit.workspace.homes.get(visit.user.id);
  if (!view) return emptyState('Nothing here yet', 'The app has not published a Home tab for you.');
  const blocks = renderBlocks(view.definition.blocks, { reader: visit, id: view.id, view });
  return el('div.feed.padded', { id: `view-${view.id}`, 'data-view': view.id, tabindex: 0 }, blocks);
}

function confirmDialog(): Child {
  const answers = [el('button.button', { value: 'no' }), el('button.button.primary', { value: 'yes' })];
  const form = el(
    'form',
    { method: 'dialog' },
    el('header', el('h2')),
    el('p.prose.modal-body'),
    el('footer', answers),
  );
  return el('dialog.modal', { id: 'confirm' }, form);
}
