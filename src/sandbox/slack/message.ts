import { describe } from '../match.ts';
import { isShared, readPost, repliesTo, shownBlocks, textBlock } from './posts.ts';
import { pickedReaction } from './reactions.ts';
import {
  createSurface,
  shows,
  summary,
  waitUntilShown,
  type Surface,
  type SurfaceFilter,
} from './surface.ts';
import { readBlocks } from './text/read.ts';
import type { Post, RawMessage, SharedFile, Workspace } from './workspace.ts';

export interface MessageFilter extends SurfaceFilter {
  /** A name or an id. */
  channel?: string;
  /** The author's name or id. The app's bot is `human-gate`. */
  from?: string;
  /** Only the replies to this message, or with `false` only messages outside threads. */
  thread?: Message | false;
  /** Only messages posted after this one. */
  after?: Message;
}

export interface Message extends Surface {
  readonly ts: string;
  readonly channelId: string;
  readonly threadTs: string | undefined;
  /** The author's name. */
  readonly from: string;
  /** The top-level `text`, rendered: what a notification shows. */
  readonly notification: string;
  /** Whom it notifies: user ids, user group ids, `@here`, `@channel` and `@everyone`. */
  readonly pings: string[];
  /** The links that Slack would fetch for a preview. */
  readonly unfurls: string[];
  readonly files: SharedFile[];
  readonly replies: Message[];
  /** Who reacted with what, by name: `{ white_check_mark: ['ana', 'human-gate'] }`. */
  readonly reactions: Record<string, string[]>;
  readonly deleted: boolean;
  readonly raw: RawMessage;
  /** Waits until this message has been updated to match. */
  waitFor(filter: SurfaceFilter): Promise<Message>;
  waitForReply(filter?: MessageFilter): Promise<Message>;
  /** Waits until someone has reacted with this emoji, given as itself or by name. */
  waitForReaction(emoji: string): Promise<Message>;
  /** The message as it is now, like a screen that never refreshes. Its buttons can be clicked after they are gone. */
  snapshot(): Message;
}

const messages = new WeakMap<Post, Message>();

/** The same post always gives the same object, so messages can be compared with `===`. */
export function messageOf(workspace: Workspace, post: Post): Message {
  const message = messages.get(post) ?? createMessage(workspace, post, post);
  messages.set(post, message);
  return message;
}

function createMessage(workspace: Workspace, post: Post, seen: Post): Message {
  const message: Message = createSurface(
    workspace,
    () => shownBlocks(seen),
    () => ({ post, raw: seen.raw }),
    {
      ts: post.raw.ts,
      channelId: post.channel.id,
      threadTs: post.raw.thread_ts,
      from: workspace.directory.user(post.raw.user).name,
      files: post.files,
      get notification() {
        return readBlocks([textBlock(seen)], workspace).text;
      },
      get pings() {
        return readPost(workspace, seen).pings;
      },
      get unfurls() {
        return readPost(workspace, seen).unfurls;
      },
      get replies() {
        return repliesTo(workspace, post).map((reply) => messageOf(workspace, reply));
      },
      get reactions() {
        const nameOf = (id: string): string => workspace.directory.user(id).name;
        return Object.fromEntries(
          (seen.raw.reactions ?? []).map(({ name, users }) => [name, users.map(nameOf)]),
        );
      },
      get deleted() {
        return seen.deleted;
      },
      get raw() {
        return seen.raw;
      },
      waitFor: (filter: SurfaceFilter) => waitUntilShown(workspace, message, filter),
      waitForReply: (filter?: MessageFilter) =>
        waitForMessage(workspace, isShared, { ...filter, thread: message }),
      waitForReaction: (emoji: string) =>
        workspace.changes.until(
          () => message.reactions[pickedReaction(emoji)] && message,
          () => `the reaction ${emoji} on ${summary(message)}. It has ${describe(message.reactions)}.`,
        ),
      snapshot: () => createMessage(workspace, post, { ...seen }),
    },
  );
  return message;
}

export function findMessages(
  workspace: Workspace,
  among: (post: Post) => boolean,
  filter: MessageFilter = {},
): Message[] {
  const { directory, posts } = workspace;
  const { thread, after } = filter;
  const channel = filter.channel === undefined ? undefined : directory.channel(filter.channel);
  const author = filter.from === undefined ? undefined : directory.user(filter.from).id;
  return posts
    .filter((post) => !post.deleted && among(post) && post.channel === (channel ?? post.channel))
    .filter(({ raw }) => raw.user === (author ?? raw.user) && raw.ts > (after?.ts ?? ''))
    .filter(({ raw }) => thread === undefined || raw.thread_ts === (thread ? thread.ts : undefined))
    .map((post) => messageOf(workspace, post))
    .filter((message) => shows(message, filter));
}

/** Resolves with the oldest match, whether it is already there or still to come. */
export function waitForMessage(
  workspace: Workspace,
  among: (post: Post) => boolean,
  filter: MessageFilter = {},
): Promise<Message> {
  return workspace.changes.until(
    () => findMessages(workspace, among, filter)[0],
    () => {
      const wanted = { ...filter, thread: filter.thread && filter.thread.ts, after: filter.after?.ts };
      const latest = findMessages(workspace, among).slice(-5).map(summary);
      const refused = workspace.calls.filter((call) => call.error).slice(-5);
      return [
        `a message matching ${describe(wanted)}.`,
        ...latest.map((line) => `Seen: ${line}`),
        ...refused.map(({ method, error }) => `Refused: ${method} (${error})`),
        ...workspace.violations.slice(-5).map(({ detail }) => `Violation: ${detail}`),
      ].join('\n');
    },
  );
}
