import type { App } from '@slack/bolt';
import { isVisibleTo } from '../../../channels/slack/campaign/visibility.ts';
import { retryRateLimited } from '../../../channels/slack/faults.ts';
import { messageArguments, type Message } from '../../../channels/slack/post-once.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { waitingFor } from '../../../gate/campaign/waiting-for.ts';
import { withTimeout, TIMED_OUT } from '../../../gate/time/timeout.ts';
import { ACK_WITHIN, reportError } from '../interaction.ts';
import { textMessage } from '../reply-privately.ts';
import { waitingList } from './waiting-list.ts';

/** A Home tab holds 100 blocks, and a message 50. */
const ROWS = { home: 24, message: 10 };

async function listFor(workspace: Workspace, user: string, rows: number): Promise<Message> {
  const { desk, people } = workspace;
  try {
    const scope = { person: await people.actor(user), sees: isVisibleTo(workspace, user) };
    return waitingList(await waitingFor(desk, scope), await desk.storeId(), rows);
  } catch (error) {
    return textMessage(reportError(workspace, error));
  }
}

export async function publishHome(workspace: Workspace, user: string): Promise<void> {
  const { blocks } = await listFor(workspace, user, ROWS.home);
  await retryRateLimited(workspace.stopped, () =>
    workspace.web.views.publish({ user_id: user, view: { type: 'home', blocks } }),
  );
}

export function handleHome(app: App, workspace: Workspace): void {
  app.event('app_home_opened', async ({ event }) => {
    if (event.tab === 'home') await publishHome(workspace, event.user);
  });

  app.command('/gate', async ({ ack, command, respond }) => {
    const listing = listFor(workspace, command.user_id, ROWS.message).then((list) => ({
      ...messageArguments(list),
      response_type: 'ephemeral' as const,
    }));
    const list = await withTimeout(ACK_WITHIN, listing);
    if (list !== TIMED_OUT) return ack(list);
    await ack();
    await respond(await listing);
  });
}
