import type { BlockButtonAction } from '@slack/bolt';
import { ignoreCodes, retryRateLimited } from '../../channels/slack/faults.ts';
import { messageArguments, type Message } from '../../channels/slack/post-once.ts';
import { line, richText } from '../../channels/slack/rich-text.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { clip } from '../../gate/text/format.ts';

/** A person, and the conversation in which they acted. */
export interface Recipient {
  user: string;
  channel?: string | undefined;
  thread?: string | undefined;
  /** They acted on a reply that also shows in the channel, and Slack does not say in which of the two. */
  broadcast?: boolean;
}

export function recipientOf({ user, channel, container, message }: BlockButtonAction): Recipient {
  const { thread_ts: thread, message_ts: ts } = container as { thread_ts?: string; message_ts?: string };
  const inThread = thread !== undefined && thread !== ts;
  const broadcast = message?.['subtype'] === 'thread_broadcast';
  return { user: user.id, channel: channel?.id, ...(inThread && { thread, broadcast }) };
}

export function textMessage(words: string): Message {
  const text = clip(words, 700);
  return { text, blocks: richText([line(text)]) };
}

/** Sends an ephemeral message, or a direct message where Slack refuses that. */
export async function replyPrivately(workspace: Workspace, to: Recipient, message: Message): Promise<void> {
  const { web, stopped, findConversation } = workspace;
  const { user, channel, thread } = to;
  const content = messageArguments(message);
  await retryRateLimited(stopped, async () => {
    const shown =
      channel &&
      (await web.chat
        .postEphemeral({ ...content, channel, user, ...(thread && { thread_ts: thread }) })
        .catch(ignoreCodes(/^(user_not_in_channel|not_in_channel|channel_not_found|is_archived)$/)));
    if (shown && to.broadcast) await web.chat.postEphemeral({ ...content, channel, user }).catch(() => {});
    if (shown) return;
    const quiet = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
    await web.chat.postMessage({ ...content, ...quiet, channel: await findConversation(user) });
  });
}
