import type { Block } from './block-kit.ts';
import type { Channel, User } from './directory.ts';
import { APP } from './settings.ts';
import { autolink } from './text/autolink.ts';
import { toShortcodes } from './text/characters.ts';
import { parseMrkdwn, unstyled } from './text/mrkdwn.ts';
import { readBlocks } from './text/read.ts';
import { recordViolation, SCOPE_FAMILY, type Post, type RawMessage, type Workspace } from './workspace.ts';

const CHANNEL_TYPE = { public: 'channel', private: 'group', im: 'im', mpim: 'mpim' } as const;

export type Content = Pick<RawMessage, 'text' | 'blocks' | 'metadata'>;

export interface Placement extends Partial<Pick<Post, 'onlyFor' | 'mrkdwn' | 'unfurl' | 'files'>> {
  threadTs?: string | undefined;
  /** Also shows a thread reply in the channel. */
  broadcast?: boolean | undefined;
}

export function findPost({ posts }: Workspace, channel: Channel, ts: string | undefined): Post | undefined {
  return posts.findLast((post) => post.raw.ts === ts && post.channel === channel && isShared(post));
}

export function isShared(post: Post): boolean {
  return !post.deleted && post.onlyFor === undefined;
}

/** Whether it shows in the channel itself rather than only in a thread. */
export function isInChannel({ raw }: Post): boolean {
  return raw.thread_ts === undefined || raw.subtype === 'thread_broadcast';
}

export function repliesTo({ posts }: Workspace, parent: Post): Post[] {
  return posts.filter((post) => post.raw.thread_ts === parent.raw.ts && isShared(post));
}

/** A message's `text` as Slack stores it. */
export function storedText(
  { quirks, directory }: Workspace,
  sent: string,
  { urls = true, names = true } = {},
): string {
  const linked = autolink(sent, { urls, addresses: urls && quirks.messageLinks, names }, directory);
  return quirks.messageShortcodes ? toShortcodes(linked) : linked;
}

export function addPost(
  workspace: Workspace,
  channel: Channel,
  author: User,
  content: Content,
  place: Placement,
): Post {
  // A reply to a reply joins the same thread, and one to an unknown message lands in the channel.
  const target = place.threadTs === undefined ? undefined : findPost(workspace, channel, place.threadTs);
  const parent = target?.raw.thread_ts ? findPost(workspace, channel, target.raw.thread_ts) : target;
  const { onlyFor, mrkdwn = true, unfurl = false, files = [] } = place;
  const raw: RawMessage = {
    type: 'message',
    ts: workspace.nextTs(),
    user: author.id,
    team: author.teamId,
    ...content,
    ...(author.kind === 'bot' ? botFields(author) : { client_msg_id: crypto.randomUUID() }),
    ...(author.kind === 'outsider' && { user_team: author.teamId, source_team: author.teamId }),
    ...(parent && { thread_ts: parent.raw.ts, parent_user_id: parent.raw.user }),
    ...(parent && place.broadcast && { subtype: 'thread_broadcast', root: parent.raw }),
    ...(files.length > 0 && {
      subtype: 'file_share',
      files: files.map(({ id, name, title, content: bytes }) => ({ id, name, title, size: bytes.length })),
    }),
  };
  const post = { channel, raw, onlyFor, mrkdwn, unfurl, files, deleted: false };
  workspace.posts.push(post);
  noteSideEffects(workspace, post);
  announce(workspace, post, raw);
  // Only an app can switch previews off.
  const previewed = { ...post, unfurl: unfurl || author.kind !== 'bot' };
  if (workspace.quirks.unfurlEvents && readPost(workspace, previewed).unfurls.length > 0)
    announceChange(workspace, post, raw, workspace.nextTs());
  return post;
}

export function changePost(workspace: Workspace, post: Post, content: Content): void {
  const previous = post.raw;
  const { blocks: _replaced, ...kept } = previous;
  const ts = workspace.nextTs();
  post.raw = { ...kept, ...content, edited: { user: previous.user, ts } };
  noteSideEffects(workspace, post);
  if (previous.user === APP.userId && !workspace.quirks.updateEvents) return workspace.changes.announce();
  announceChange(workspace, post, previous, ts);
}

function announceChange(workspace: Workspace, post: Post, previous: RawMessage, ts: string): void {
  announce(workspace, post, {
    subtype: 'message_changed',
    hidden: true,
    ts,
    message: post.raw,
    previous_message: previous,
  });
}

export function deletePost(workspace: Workspace, post: Post): void {
  post.deleted = true;
  announce(workspace, post, {
    subtype: 'message_deleted',
    hidden: true,
    ts: workspace.nextTs(),
    deleted_ts: post.raw.ts,
    previous_message: post.raw,
  });
}

/** Top-level `text` as a block. It is shown when there are no others, and is the notification either way. */
export function textBlock({ raw, mrkdwn }: Post): Block {
  const elements = mrkdwn
    ? parseMrkdwn(raw.text)
    : [{ type: 'rich_text_section' as const, elements: unstyled(raw.text) }];
  return { type: 'rich_text', elements };
}

export function shownBlocks(post: Post): Block[] {
  return post.raw.blocks?.length ? post.raw.blocks : [textBlock(post)];
}

/** Mentions and links count whether they are in the blocks or in the notification text. */
export function readPost(workspace: Workspace, post: Post): { pings: string[]; unfurls: string[] } {
  const prose = shownBlocks(post).filter((block) => block.type !== 'actions');
  const { pings, links } = readBlocks([...prose, textBlock(post)], workspace);
  const unfurls = post.unfurl ? [...new Set(links)].filter((link) => /^https?:/i.test(link)) : [];
  return { pings, unfurls };
}

export function botIdOf(user: User): string {
  return `B${user.id.slice(1)}`;
}

function botFields(author: User): Record<string, unknown> {
  const app_id = author.id === APP.userId ? APP.id : `A${author.id.slice(1)}`;
  const id = botIdOf(author);
  return { app_id, bot_id: id, bot_profile: { app_id, id, name: author.realName } };
}

function noteSideEffects(workspace: Workspace, post: Post): void {
  if (post.raw.user !== APP.userId || post.onlyFor) return;
  const { pings, unfurls } = readPost(workspace, post);
  const where = `Message ${post.raw.ts} in #${post.channel.name}`;
  for (const ping of pings.filter((one) => one.startsWith('@'))) {
    recordViolation(workspace, 'broadcast', `${where} notifies ${ping}.`);
  }
  for (const link of unfurls) recordViolation(workspace, 'unfurl', `${where} lets Slack fetch ${link}.`);
}

function announce(
  workspace: Workspace,
  { channel, onlyFor }: Post,
  event: { ts: string } & Record<string, unknown>,
): void {
  workspace.changes.announce();
  const subscribed =
    channel.members.has(APP.userId) && workspace.scopes.has(`${SCOPE_FAMILY[channel.kind]}:history`);
  if (onlyFor || !subscribed) return;
  const place = { channel: channel.id, channel_type: CHANNEL_TYPE[channel.kind], event_ts: event.ts };
  workspace.emit({ type: 'message', ...event, ...place }, channel);
}
