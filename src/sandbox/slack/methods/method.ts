import { lookUp, type Channel, type User } from '../directory.ts';
import { addPost, type Content, type Placement } from '../posts.ts';
import { Refusal, refuse } from '../refusal.ts';
import { APP } from '../settings.ts';
import type { Post, Workspace } from '../workspace.ts';

export type Args = Record<string, unknown>;
export type Answer = Record<string, unknown>;

export interface Method {
  /** Calls a minute, or `channel` for about one a second in each channel. */
  rate: number | 'channel';
  scope?: string;
  run(args: Args, workspace: Workspace): Answer;
}

export const TIER = { 2: 20, 3: 50, 4: 100, special: 600 } as const;

export function optional(args: Args, name: string): string | undefined {
  const value = args[name];
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function required(args: Args, name: string): string {
  return optional(args, name) ?? refuse('invalid_arguments', `[ERROR] missing required field: ${name}`);
}

export function flag(args: Args, name: string, byDefault = false): boolean {
  return args[name] === undefined ? byDefault : [true, 1, 'true', '1'].includes(args[name] as string);
}

export function needScope({ scopes }: Workspace, needed: string): void {
  if (!scopes.has(needed))
    throw new Refusal('missing_scope', [], { needed, provided: [...scopes].join(',') });
}

/** Accepts only ids. A private channel without the bot is `channel_not_found`. */
export function visibleChannel({ directory }: Workspace, id: string | undefined): Channel {
  const channel = directory.channels.find((one) => one.id === id);
  return channel && isVisible(channel) ? channel : refuse('channel_not_found');
}

export function isVisible(channel: Channel): boolean {
  return channel.kind === 'public' || channel.members.has(APP.userId);
}

/** Posting also takes a channel's name, and a user's id for a direct message. */
export function destination(workspace: Workspace, key: string): Channel {
  const { directory, scopes } = workspace;
  const user = directory.users.find(({ id }) => id === key);
  if (user) return directory.direct([reachable(user).id]);
  const channel = visibleChannel(workspace, lookUp(directory.channels, key)?.id);
  if (channel.archived) refuse('is_archived');
  if (!channel.members.has(APP.userId) && !scopes.has('chat:write.public')) refuse('not_in_channel');
  return channel;
}

export function userById({ directory }: Workspace, id: string): User {
  return directory.users.find((user) => user.id === id) ?? refuse('user_not_found');
}

export function addBotPost(workspace: Workspace, channel: Channel, content: Content, place: Placement): Post {
  return addPost(workspace, channel, userById(workspace, APP.userId), content, place);
}

export function reachable(user: User): User {
  if (user.deleted) refuse('user_disabled');
  return user.kind === 'bot' ? refuse('cannot_dm_bot') : user;
}

/** One page of a list, under `name`. A cursor names the next item, so what is added meanwhile shifts nothing. */
export function page(name: string, all: (Answer | string)[], args: Args, maxSize: number): Answer {
  const cursors = all.map((item) =>
    btoa(`next:${typeof item === 'string' ? item : String(item.ts ?? item.id)}`),
  );
  const cursor = optional(args, 'cursor');
  const start = cursor === undefined ? 0 : cursors.indexOf(cursor);
  if (start === -1) refuse('invalid_cursor');
  const end = start + Math.min(Math.max(Number(args.limit), 0) || 100, maxSize);
  return {
    [name]: all.slice(start, end),
    has_more: end < all.length,
    response_metadata: { next_cursor: cursors[end] ?? '' },
  };
}
