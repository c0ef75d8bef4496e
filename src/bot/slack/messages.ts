import type { App } from '@slack/bolt';
import { reviewOfThread, type Thread } from '../../channels/slack/threads.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { takeReply } from './replies.ts';
import { replyPrivately, textMessage } from './reply-privately.ts';
import { meaningOf, Reply } from './typed-reply.ts';

const USE_THE_THREAD =
  "That did not decide anything, and is not kept with any review. Use the buttons on the card, or reply in the card's thread.";

/** How many messages above an answer are searched for the card that it may be meant for. */
const JUST_ABOVE = 3;

/** Whether a message outside any thread reads like an answer to a review. In a channel, an open card must be just above. */
async function isMeantForCard(
  { web, desk }: Workspace,
  channel: string,
  reply: Reply,
  isDirect: boolean,
): Promise<boolean> {
  const { kind, submission } = meaningOf(reply, '');
  if (isDirect || kind === 'remark') return isDirect && submission !== undefined;
  const { messages = [] } = await web.conversations.history({ channel, latest: reply.ts, limit: JUST_ABOVE });
  for (const { ts = '' } of messages) {
    const posted = await reviewOfThread(desk.records, { channel, thread: ts });
    const view = posted && (await desk.view(posted));
    if (view?.open) return true;
  }
  return false;
}

/** Events are acknowledged before they are handled, so `onMissed` must see to one that could not be. */
export function handleMessages(app: App, workspace: Workspace, onMissed: (place: Thread) => void): void {
  /** The replies of one thread are taken in the order in which they came. */
  const turns = new Map<string, Promise<void>>();

  app.event('message', async ({ event }) => {
    const { channel } = event;
    const changed = event.subtype === 'message_changed';
    const reply = Reply.safeParse(changed ? event.message : event).data;
    // An unfurl changes a message too, without anyone editing it.
    if (!reply || (changed && !reply.edited)) return;

    const thread = reply.thread_ts;
    if (thread === undefined || thread === reply.ts) {
      if (!changed && (await isMeantForCard(workspace, channel, reply, event.channel_type === 'im')))
        await replyPrivately(workspace, { user: reply.user, channel }, textMessage(USE_THE_THREAD));
      return;
    }

    const key = channel + thread;
    const taking = (turns.get(key) ?? Promise.resolve()).then(() =>
      takeReply(workspace, { channel, thread }, reply),
    );
    const turn = taking.catch(() => onMissed({ channel, thread }));
    turns.set(key, turn);
    await turn;
    if (turns.get(key) === turn) turns.delete(key);
    await taking;
  });
}
