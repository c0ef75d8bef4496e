import type { Channel } from '../directory.ts';
import { findPost, isInChannel, isShared, repliesTo } from '../posts.ts';
import { refuse } from '../refusal.ts';
import { APP } from '../settings.ts';
import { SCOPE_FAMILY, type Post, type Workspace } from '../workspace.ts';
import {
  flag,
  isVisible,
  needScope,
  optional,
  page,
  reachable,
  required,
  TIER,
  userById,
  visibleChannel,
  type Answer,
  type Args,
  type Method,
} from './method.ts';

const KINDS = new Map<string, Channel['kind']>([
  ['public_channel', 'public'],
  ['private_channel', 'private'],
  ['im', 'im'],
  ['mpim', 'mpim'],
]);
const RESTRICTED_PAGE = 15;

export function isExternallyShared({ directory }: Workspace, channel: Channel): boolean {
  return directory.users.some((user) => user.kind === 'outsider' && channel.members.has(user.id));
}

function rawChannel(workspace: Workspace, channel: Channel): Answer {
  const { id, name, kind, archived, members } = channel;
  if (kind === 'im') return { id, is_im: true, is_archived: archived, user: [...members][0] };
  const shared = isExternallyShared(workspace, channel);
  return {
    id,
    name,
    name_normalized: name,
    is_channel: kind !== 'mpim',
    is_im: false,
    is_mpim: kind === 'mpim',
    is_private: kind !== 'public',
    is_archived: archived,
    is_member: members.has(APP.userId),
    is_shared: shared,
    is_ext_shared: shared,
    num_members: members.size,
    context_team_id: APP.teamId,
  };
}

function opened(workspace: Workspace, args: Args, right: 'read' | 'history'): Channel {
  const channel = visibleChannel(workspace, required(args, 'channel'));
  needScope(workspace, `${SCOPE_FAMILY[channel.kind]}:${right}`);
  if (right === 'history' && !channel.members.has(APP.userId)) refuse('not_in_channel');
  return channel;
}

function listChannels(workspace: Workspace, args: Args, wanted: (channel: Channel) => boolean): Answer {
  const types = (optional(args, 'types') ?? 'public_channel').split(',');
  const kinds = types.map((type) => KINDS.get(type.trim()) ?? refuse('invalid_types'));
  for (const kind of kinds) needScope(workspace, `${SCOPE_FAMILY[kind]}:read`);
  const channels = workspace.directory.channels
    .filter((channel) => kinds.includes(channel.kind) && isVisible(channel) && wanted(channel))
    .filter((channel) => !(channel.archived && flag(args, 'exclude_archived')))
    .map((channel) => rawChannel(workspace, channel));
  return page('channels', channels, args, workspace.quirks.maxPageSize);
}

function inRange(args: Args): (post: Post) => boolean {
  const bound = (name: string, byDefault: number): number => {
    const value = Number(optional(args, name) ?? byDefault);
    return Number.isNaN(value) ? refuse(`invalid_ts_${name}`) : value;
  };
  const [oldest, latest] = [bound('oldest', 0), bound('latest', Infinity)];
  return ({ raw }) => {
    const at = Number(raw.ts);
    return flag(args, 'inclusive') ? at >= oldest && at <= latest : at > oldest && at < latest;
  };
}

function listMessages(workspace: Workspace, args: Args, posts: Post[]): Answer {
  const describe = (post: Post): Answer => {
    const { metadata, ...raw } = post.raw;
    const replies = repliesTo(workspace, post).map((reply) => reply.raw);
    return {
      ...raw,
      ...(metadata && {
        metadata: flag(args, 'include_all_metadata') ? metadata : { event_type: metadata.event_type },
      }),
      ...(replies.length > 0 && {
        thread_ts: raw.ts,
        reply_count: replies.length,
        reply_users: [...new Set(replies.map((reply) => reply.user))],
        latest_reply: replies.at(-1)?.ts,
      }),
    };
  };
  const { restrictedHistory, maxPageSize } = workspace.quirks;
  const maxSize = Math.min(maxPageSize, restrictedHistory ? RESTRICTED_PAGE : Infinity);
  // Counting a message's replies reads every post, so it is done only for the page that is sent.
  const items = posts.map((post) => ({ ts: post.raw.ts, post }));
  const listed = page('messages', items, args, maxSize);
  return { ...listed, messages: (listed.messages as { post: Post }[]).map(({ post }) => describe(post)) };
}

export const CONVERSATIONS: Record<string, Method> = {
  'conversations.history': {
    rate: TIER[3],
    run(args, workspace) {
      const channel = opened(workspace, args, 'history');
      const posts = workspace.posts.filter(
        (post) => post.channel === channel && isShared(post) && isInChannel(post),
      );
      return listMessages(workspace, args, posts.filter(inRange(args)).reverse());
    },
  },
  'conversations.replies': {
    rate: TIER[3],
    run(args, workspace) {
      const channel = opened(workspace, args, 'history');
      const parent = findPost(workspace, channel, required(args, 'ts')) ?? refuse('thread_not_found');
      return listMessages(workspace, args, [parent, ...repliesTo(workspace, parent).filter(inRange(args))]);
    },
  },
  'conversations.info': {
    rate: TIER[3],
    run: (args, workspace) => ({ channel: rawChannel(workspace, opened(workspace, args, 'read')) }),
  },
  'conversations.list': {
    rate: TIER[2],
    run: (args, workspace) => listChannels(workspace, args, () => true),
  },
  'users.conversations': {
    rate: TIER[3],
    run(args, workspace) {
      const { id } = userById(workspace, optional(args, 'user') ?? APP.userId);
      return listChannels(workspace, args, (channel) => channel.members.has(id));
    },
  },
  'conversations.members': {
    rate: TIER[4],
    run: (args, workspace) =>
      page('members', [...opened(workspace, args, 'read').members], args, workspace.quirks.maxPageSize),
  },
  'conversations.open': {
    rate: TIER[3],
    run(args, workspace) {
      const ids = (optional(args, 'users') ?? refuse('users_list_not_supplied')).split(',');
      needScope(workspace, ids.length > 1 ? 'mpim:write' : 'im:write');
      const channel = workspace.directory.direct(
        ids.map((id) => reachable(userById(workspace, id.trim())).id),
      );
      return { channel: flag(args, 'return_im') ? rawChannel(workspace, channel) : { id: channel.id } };
    },
  },
};
