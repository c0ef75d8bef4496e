import { isUtf8 } from 'node:buffer';
import { el, type Child } from '../markup.ts';
import type { Channel, User } from '../slack/directory.ts';
import { canSee } from '../slack/interactions.ts';
import { findPost, isInChannel, readPost, repliesTo, shownBlocks } from '../slack/posts.ts';
import { APP } from '../slack/settings.ts';
import { formatDate } from '../slack/text/date.ts';
import type { Post, SharedFile } from '../slack/workspace.ts';
import { renderBlocks } from './blocks.ts';
import { reactionPicker, renderReactions } from './reactions.ts';
import { hrefTo, type Visit } from './visit.ts';

const BADGES = { member: undefined, guest: 'Guest', sibling: undefined, outsider: 'External', bot: 'App' };
const COLOURS = ['#1264a3', '#b4305f', '#2b7a5b', '#9a5b13', '#5b4bb7', '#0b7285'];
const PREVIEW_BYTES = 200_000;

export function visiblePosts({ workspace, user }: Visit, channel: Channel): Post[] {
  return workspace.posts.filter((post) => post.channel === channel && !post.deleted && canSee(user, post));
}

export function renderFeed(visit: Visit, channel: Channel): Child {
  const posts = visiblePosts(visit, channel).filter((post) => isInChannel(post) || isLost(visit, post));
  const hint = channel.members.has(APP.userId)
    ? 'What the app posts here appears at once.'
    : 'The app is not in this channel.';
  return [
    el(
      'div.feed',
      { id: `feed-${channel.id}`, 'data-follow': true, tabindex: 0 },
      posts.length === 0 && emptyState('No messages yet', hint),
      posts.map((post) => renderPost(visit, post, 'feed')),
    ),
    channel.archived
      ? el('p.archived', 'This channel is archived.')
      : composer(channel, channel.kind === 'im' ? 'Message Human Gate' : `Message #${channel.name}`),
  ];
}

export function renderThread(visit: Visit, channel: Channel): Child {
  const parent = findPost(visit.workspace, channel, visit.open);
  if (!parent) return undefined;
  const { ts } = parent.raw;
  const replies = visiblePosts(visit, channel).filter((post) => post.raw.thread_ts === ts);
  const count = repliesTo(visit.workspace, parent).length;
  return el(
    'aside.pane.thread',
    { id: `thread-${ts}`, 'aria-label': 'Thread' },
    el(
      'header',
      el('h2.grow', 'Thread'),
      el('a.close', { href: hrefTo(visit), 'aria-label': 'Close thread' }, '×'),
    ),
    el(
      'div.feed',
      { 'data-follow': true, tabindex: 0 },
      renderPost(visit, parent, 'thread'),
      count > 0 && el('div.rule', { id: 'reply-count' }, replyCount(count)),
      replies.map((post) => renderPost(visit, post, 'thread')),
    ),
    !channel.archived && composer(channel, 'Reply…', ts),
  );
}

export function emptyState(title: string, hint: string): Child {
  return el('div.empty', { id: 'empty' }, el('h2', title), el('p', hint));
}

export function avatar({ id, realName }: Pick<User, 'id' | 'realName'>): Child {
  if (id === APP.userId) return el('span.avatar.app', { 'aria-hidden': 'true' }, '✓');
  const colour = COLOURS[Buffer.from(id).reduce((sum, byte) => sum + byte, 0) % COLOURS.length];
  const initials = realName
    .match(/(?<!\S)\p{L}/gu)
    ?.slice(0, 2)
    .join('');
  return el('span.avatar', { style: `background:${colour}`, 'aria-hidden': 'true' }, initials);
}

export function clock(ms: number, { timeZone }: Visit): string | undefined {
  return formatDate(ms / 1000, '{time}', timeZone);
}

function renderPost(visit: Visit, post: Post, place: 'feed' | 'thread'): Child {
  const { raw, onlyFor, files } = post;
  const author = visit.directory.user(raw.user);
  const badge = BADGES[author.kind];
  const id = `${place}-${raw.ts}`;
  return el(
    onlyFor ? 'article.post.private' : 'article.post',
    { id, 'data-message': raw.ts },
    avatar(author),
    el(
      'div.grow',
      onlyFor && el('div.note', 'Only visible to you'),
      isLost(visit, post) &&
        el('div.error', 'Slack would not show this: it was sent to a thread that had no reply.'),
      el(
        'div.byline',
        el('b', author.realName),
        badge && el('span.tag', badge),
        el(
          'span.note',
          clock(Number(raw.ts) * 1000, visit),
          raw.edited && author.kind !== 'bot' && ' (edited)',
        ),
      ),
      renderBlocks(shownBlocks(post), { reader: visit, id }),
      files.map(renderFile),
      readPost(visit.workspace, post).unfurls.map((link) =>
        el('blockquote.note', `Slack would fetch and preview ${link}`),
      ),
      renderReactions(visit, post),
      place === 'feed' && !onlyFor && threadSummary(visit, post),
      !onlyFor &&
        el(
          'div.post-tools',
          reactionPicker(),
          place === 'feed' && el('a', { href: threadHref(visit, post) }, 'Reply in thread'),
        ),
    ),
  );
}

/** Slack shows an ephemeral message in a thread only if that thread has already begun. */
function isLost({ workspace }: Visit, { raw, onlyFor }: Post): boolean {
  if (!onlyFor || !raw.thread_ts) return false;
  return !workspace.posts.some(
    (one) => !one.onlyFor && one.raw.thread_ts === raw.thread_ts && one.raw.ts < raw.ts,
  );
}

function threadHref(visit: Visit, { raw }: Post): string {
  return hrefTo(visit, { open: raw.thread_ts ?? raw.ts });
}

function threadSummary(visit: Visit, post: Post): Child {
  const replies = repliesTo(visit.workspace, post);
  if (replies.length === 0) return undefined;
  const href = threadHref(visit, post);
  const authors = [...new Set(replies.map(({ raw }) => visit.directory.user(raw.user)))];
  return el('a.replies', { href }, authors.slice(0, 4).map(avatar), replyCount(replies.length));
}

function replyCount(count: number): string {
  return count === 1 ? '1 reply' : `${count} replies`;
}

function renderFile({ id, title, content }: SharedFile): Child {
  const readable = content.length <= PREVIEW_BYTES && isUtf8(content);
  return el(
    'div.file',
    fileLink(`/files/${id}`, title, content),
    readable && el('div.prose.preformatted', { tabindex: 0 }, content.toString()),
  );
}

export function fileLink(href: string, name: string, content: Buffer): Child {
  const size = el('span.note', ` ${Math.ceil(content.length / 1000)} kB`);
  return el('div', el('a', { href, download: true }, name), size);
}

function composer(channel: Channel, placeholder: string, thread?: string): Child {
  return el(
    'form.composer',
    { id: `composer-${thread ?? channel.id}`, 'data-channel': channel.id, 'data-thread': thread },
    el('textarea', { rows: 1, placeholder, 'aria-label': placeholder }),
    el('button.button.primary', 'Send'),
  );
}
