import { findPost } from '../posts.ts';
import { reactionName, setReaction } from '../reactions.ts';
import { refuse } from '../refusal.ts';
import { APP } from '../settings.ts';
import type { Post, Workspace } from '../workspace.ts';
import { optional, required, TIER, userById, visibleChannel, type Args, type Method } from './method.ts';

function itemOf(args: Args, workspace: Workspace): Post {
  const [channel, ts] = [optional(args, 'channel'), optional(args, 'timestamp')];
  if (!channel || !ts) refuse('no_item_specified');
  if (!/^\d+\.\d+$/.test(ts)) refuse('bad_timestamp');
  return findPost(workspace, visibleChannel(workspace, channel), ts) ?? refuse('message_not_found');
}

function change(args: Args, workspace: Workspace, on: boolean): boolean {
  const post = itemOf(args, workspace);
  const name = reactionName(required(args, 'name')) ?? refuse('invalid_name');
  if (post.channel.archived) refuse('is_archived');
  return setReaction(workspace, post, userById(workspace, APP.userId), name, on);
}

export const REACTIONS: Record<string, Method> = {
  'reactions.add': {
    scope: 'reactions:write',
    rate: TIER[3],
    run: (args, workspace) => (change(args, workspace, true) ? {} : refuse('already_reacted')),
  },
  'reactions.remove': {
    scope: 'reactions:write',
    rate: TIER[2],
    run: (args, workspace) => (change(args, workspace, false) ? {} : refuse('no_reaction')),
  },
  'reactions.get': {
    scope: 'reactions:read',
    rate: TIER[3],
    run(args, workspace) {
      const { channel, raw } = itemOf(args, workspace);
      const { metadata: _onlyInHistory, ...message } = raw;
      return { type: 'message', channel: channel.id, message };
    },
  },
};
