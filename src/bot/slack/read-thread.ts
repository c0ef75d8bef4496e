import { ignoreCodes } from '../../channels/slack/faults.ts';
import type { Thread } from '../../channels/slack/threads.ts';
import { pagesOf } from '../../channels/slack/web-client.ts';
import { perWorkspace, type Workspace } from '../../channels/slack/workspace.ts';
import { reactionsOn, type Reaction } from './reactions.ts';
import { createReadTurns, type ReadTurns } from './read-turns.ts';
import { Reply } from './typed-reply.ts';

const turnsOf = perWorkspace(({ settings, stopped }) => createReadTurns(settings.postsPerSecond, stopped));

/** What people have written in a thread, oldest first, and their reactions to the gate's messages in it. */
export async function readThread(
  workspace: Workspace,
  { channel, thread }: Thread,
  turn: keyof ReadTurns,
): Promise<{ replies: Reply[]; reactions: Reaction[] }> {
  const { userId: botId } = await workspace.people.self();
  const replies: Reply[] = [];
  const reactions: Reaction[] = [];
  const pages = pagesOf((paging) =>
    turnsOf(workspace)[turn](() => workspace.web.conversations.replies({ channel, ts: thread, ...paging })),
  );
  async function read(): Promise<void> {
    for await (const { messages = [] } of pages) {
      replies.push(...messages.flatMap((message) => Reply.safeParse(message).data ?? []));
      for (const message of messages.filter(({ user }) => user === botId))
        reactions.push(...reactionsOn(channel, message));
    }
  }
  await read().catch(ignoreCodes(/^thread_not_found$/));
  return { replies, reactions };
}
