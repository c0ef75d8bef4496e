import pRetry from 'p-retry';
import { codeOf, didNothing } from '../../channels/slack/faults.ts';
import type { Message } from '../../channels/slack/post-once.ts';
import { plain, smallPrint } from '../../channels/slack/text.ts';
import { timeOf } from '../../channels/slack/threads.ts';
import { perWorkspace, type Workspace } from '../../channels/slack/workspace.ts';
import { messageOf } from '../../gate/errors.ts';
import { replyPrivately, textMessage, type Recipient } from './reply-privately.ts';

/** Slack shows an ephemeral message only to someone who is there. What is read later gets a direct message. */
const STILL_THERE_FOR = 5 * 60_000;

const MARKS = {
  counted: { emoji: 'white_check_mark', words: 'Your reply counted.' },
  kept: { emoji: 'memo', words: 'Your reply is kept as a remark. It neither approves nor rejects.' },
};

/** How someone learns what became of their reply: a reaction on it, private messages, or both. */
export interface Feedback {
  mark?: keyof typeof MARKS;
  messages?: Message[];
}

/** The reply or reaction that is answered. */
interface Occasion {
  /** Heads a direct message. */
  about: string;
  /** The Slack timestamp of when it was given. */
  at: string;
  /** The `ts` of the reply to mark. */
  reply?: string;
}

/** The feedback that is still on its way, which the bot waits for when it stops. */
export const feedbackUnderWay = perWorkspace(() => new Set<Promise<void>>());

/** Returns at once, because an approval may be waiting for the next reply to be read. */
export function tellWriter(
  workspace: Workspace,
  to: Recipient,
  feedback: Feedback,
  occasion: Occasion,
): void {
  const underWay = feedbackUnderWay(workspace);
  const telling: Promise<void> = tell(workspace, to, feedback, occasion)
    .catch((error: unknown) => workspace.log.warn({ cause: messageOf(error) }, 'Slack private answer failed'))
    .finally(() => underWay.delete(telling));
  underWay.add(telling);
}

async function tell(
  workspace: Workspace,
  to: Recipient,
  { mark, messages = [] }: Feedback,
  { about, at, reply }: Occasion,
): Promise<void> {
  const { web, stopped: signal } = workspace;
  const gone = Date.now() - timeOf(at) > STILL_THERE_FOR;
  const deliver = ({ text, blocks }: Message): Promise<void> => {
    if (!gone) return replyPrivately(workspace, to, { text, blocks });
    return replyPrivately(
      workspace,
      { user: to.user },
      { text, blocks: [smallPrint(plain(about)), ...blocks] },
    );
  };
  const send = (message: Message): Promise<void> =>
    pRetry(() => deliver(message), {
      retries: 5,
      minTimeout: 250,
      signal,
      shouldRetry: ({ error }) => !didNothing(error) && codeOf(error) !== 'missing_scope',
    });
  for (const message of messages) await send(message);
  if (!mark || !reply) return;

  const { emoji: name, words } = MARKS[mark];
  // An app that was installed without `reactions:write` says it in words.
  await web.reactions
    .add({ channel: to.channel ?? '', timestamp: reply, name })
    .catch(async (error: unknown) => {
      if (messages.length === 0 && codeOf(error) !== 'already_reacted') await send(textMessage(words));
    });
}
