import { z } from 'zod';
import type { Block } from '../block-kit.ts';
import { checkMessageBlocks } from '../check-blocks.ts';
import { changePost, deletePost, findPost, storedText, type Content, type Placement } from '../posts.ts';
import { refuse } from '../refusal.ts';
import { APP } from '../settings.ts';
import type { Post, Workspace } from '../workspace.ts';
import {
  addBotPost,
  destination,
  flag,
  optional,
  required,
  TIER,
  visibleChannel,
  type Args,
  type Method,
} from './method.ts';

const MAX_TEXT = 40_000;
const ADVISED_TEXT = 4000;
const Metadata = z.object({
  event_type: z.string().min(1),
  event_payload: z.record(z.string(), z.unknown()),
});

export function contentOf(args: Args, workspace: Workspace): Content {
  const { quirks } = workspace;
  const blocks = args.blocks === undefined ? [] : checkMessageBlocks(args.blocks, quirks);
  const sent = optional(args, 'text')?.slice(0, MAX_TEXT) ?? '';
  if (sent === '' && blocks.length === 0) refuse('no_text');
  const urls = args.parse !== 'none';
  const names = flag(args, 'link_names') || args.parse === 'full';
  const content = {
    text: storedText(workspace, sent, { urls, names }),
    ...(blocks.length > 0 && { blocks }),
  };
  if (args.metadata === undefined) return content;
  if (JSON.stringify(args.metadata).length > quirks.maxMetadata) refuse('metadata_too_large');
  const metadata = Metadata.safeParse(args.metadata).data ?? refuse('invalid_metadata_format');
  return { ...content, metadata };
}

export function placementOf(args: Args): Placement {
  return {
    threadTs: optional(args, 'thread_ts'),
    broadcast: flag(args, 'reply_broadcast'),
    mrkdwn: flag(args, 'mrkdwn', true),
    unfurl: flag(args, 'unfurl_links', true) || flag(args, 'unfurl_media', true),
  };
}

function existing(workspace: Workspace, args: Args, tsName: string): Post {
  const channel = visibleChannel(workspace, required(args, 'channel'));
  return findPost(workspace, channel, required(args, tsName)) ?? refuse('message_not_found');
}

function hasRichText(blocks: Block[] | undefined): boolean {
  return blocks?.some((block) => block.type === 'rich_text') ?? false;
}

export const CHAT: Record<string, Method> = {
  'chat.postMessage': {
    scope: 'chat:write',
    rate: 'channel',
    run(args, workspace) {
      const channel = destination(workspace, required(args, 'channel'));
      const content = contentOf(args, workspace);
      const split = workspace.quirks.splitLongText && !content.blocks;
      const parts = split && content.text.match(new RegExp(`[^]{1,${ADVISED_TEXT}}`, 'gu'));
      const posts = (parts || [content.text]).map((text) =>
        addBotPost(workspace, channel, { ...content, text }, placementOf(args)),
      );
      const message = posts.at(-1)?.raw;
      return { channel: channel.id, ts: message?.ts, message };
    },
  },
  'chat.postEphemeral': {
    scope: 'chat:write',
    rate: TIER[4],
    run(args, workspace) {
      const channel = destination(workspace, required(args, 'channel'));
      const onlyFor = required(args, 'user');
      if (!channel.members.has(onlyFor)) refuse('user_not_in_channel');
      const place = { ...placementOf(args), onlyFor, unfurl: false };
      const post = addBotPost(workspace, channel, contentOf(args, workspace), place);
      return { message_ts: post.raw.ts };
    },
  },
  'chat.update': {
    scope: 'chat:write',
    rate: TIER[3],
    run(args, workspace) {
      const post = existing(workspace, args, 'ts');
      if (post.raw.user !== APP.userId) refuse('cant_update_message');
      if (post.channel.archived) refuse('is_inactive');
      if ((optional(args, 'text')?.length ?? 0) > ADVISED_TEXT) refuse('msg_too_long');
      const content = contentOf(args, workspace);
      const mismatch = hasRichText(post.raw.blocks) && !hasRichText(content.blocks);
      if (mismatch && workspace.quirks.blockMismatch) refuse('block_mismatch');
      changePost(workspace, post, { ...content, text: content.text || post.raw.text });
      return { channel: post.channel.id, ts: post.raw.ts, text: post.raw.text, message: post.raw };
    },
  },
  'chat.delete': {
    scope: 'chat:write',
    rate: TIER[3],
    run(args, workspace) {
      const post = existing(workspace, args, 'ts');
      if (post.raw.user !== APP.userId) refuse('cant_delete_message');
      deletePost(workspace, post);
      return { channel: post.channel.id, ts: post.raw.ts };
    },
  },
  'chat.getPermalink': {
    rate: TIER.special,
    run(args, workspace) {
      const { channel, raw } = existing(workspace, args, 'message_ts');
      const thread = raw.thread_ts ? `?thread_ts=${raw.thread_ts}&cid=${channel.id}` : '';
      const permalink = `${workspace.origin}/archives/${channel.id}/p${raw.ts.replace('.', '')}${thread}`;
      return { channel: channel.id, permalink };
    },
  },
};
