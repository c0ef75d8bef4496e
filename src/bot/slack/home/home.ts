import type { App } from '@slack/bolt';
import { seenBy } from '../../../channels/slack/campaign/visibility.ts';
import { patiently } from '../../../channels/slack/faults.ts';
import { messageArguments, type Message } from '../../../channels/slack/post-once.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { waitingFor } from '../../../gate/campaign/waiting-for.ts';
import { inTime, LATE } from '../../../gate/time/timeout.ts';
import { ACK_WITHIN, apologise } from '../interaction.ts';
import { inWords } from '../reply-privately.ts';
import { waitingList } from './waiting-list.ts';

/** A Home tab holds 100 blocks, and a message 50. */
const ROWS = { home: 24, message: 10 };

async function listFor(workspace: Workspace, user: string, rows: number): Promise<Message> {
  const { desk, people } = workspace;
  try {
    const scope = { person: await people.actor(user), sees: seenBy(workspace, user) };
    return waitingList(await waitingFor(desk, scope), await desk.storeId(), rows);
  } catch (error) {
    return inWords(apologise(workspace, error));
  }
}

export async function publishHome(workspace: Workspace, user: string): Promise<void> {
  const { blocks } = await listFor(workspace, user, ROWS.home);
  await patiently(workspace.stopped, () =>
    workspace.web.views.publish({ user_id: user, view: { type: 'home', blocks } }),
  );
}

export function hearHome(app: App, workspace: Workspace): void {
  app.event('app_home_opened', async ({ event }) => {
    if (event.tab === 'home') await publishHome(workspace, event.user);
  });

  app.command('/gate', async ({ ack, command, respond }) => {
    const listing = listFor(workspace, command.user_id, ROWS.message).then((list) => ({
      ...messageArguments(list),
      response_type: 'ephemeral' as const,
    }));
    const list = await inTime(ACK_WITHIN, listing);
    if (list !== LATE) return ack(list);
    await ack();
    await respond(await listing);
  });
}
