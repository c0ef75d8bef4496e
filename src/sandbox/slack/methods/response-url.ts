import { changePost, deletePost } from '../posts.ts';
import { refuse } from '../refusal.ts';
import type { ResponseUrl, Workspace } from '../workspace.ts';
import { contentOf, placementOf } from './chat.ts';
import { addBotPost, flag, type Args } from './method.ts';

const MAX_USES = 5;

export function respond(id: string, args: Args, workspace: Workspace): void {
  const url = workspace.responseUrls.get(id) ?? refuse('invalid_url');
  if (performance.now() - url.issuedAt > workspace.timing.responseUrlMs) refuse('expired_url');
  if (++url.uses > MAX_USES) refuse('used_url');
  if (url.post && flag(args, 'delete_original')) return deletePost(workspace, url.post);
  if (url.post && flag(args, 'replace_original', workspace.quirks.respondReplaces))
    return changePost(workspace, url.post, contentOf(args, workspace));
  answerInChannel(args, workspace, url);
}

export function answerInChannel(
  args: Args,
  workspace: Workspace,
  { user, channel }: Pick<ResponseUrl, 'user' | 'channel'>,
): void {
  const privately = args.response_type !== 'in_channel' && { onlyFor: user.id, unfurl: false };
  const place = { ...placementOf(args), ...privately };
  addBotPost(workspace, channel, contentOf(args, workspace), place);
}
