import { ignoreCodes } from '../../channels/slack/faults.ts';
import type { Posted } from '../../channels/slack/post-once.ts';
import type { Thread } from '../../channels/slack/threads.ts';
import { pagesOf } from '../../channels/slack/web-client.ts';
import { perWorkspace, type Workspace } from '../../channels/slack/workspace.ts';
import type { Reaction } from './reactions.ts';
import { createReadTurns, type ReadTurns } from './read-turns.ts';
import { Reply } from './typed-reply.ts';

const turnsOf = perWorkspace(({ settings, stopped }) => createReadTurns(settings.postsPerSecond, stopped));

/** What people have written in a thread, oldest first, and their reactions to its cards. */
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
  const isCard = ({ user, ts, blocks = [] }: Posted): boolean =>
    user === botId && (ts === thread || blocks.some(({ type }) => String(type) === 'header'));
  async function read(): Promise<void> {
    for await (const { messages = [] } of pages) {
      replies.push(...messages.flatMap((message) => Reply.safeParse(message).data ?? []));
      for (const { ts = '', reactions: given = [] } of messages.filter(isCard))
        for (const { name = '', users = [] } of given)
          reactions.push(...users.map((user) => ({ channel, ts, name, user })));
    }
  }
  await read().catch(ignoreCodes(/^thread_not_found$/));
  return { replies, reactions };
}
