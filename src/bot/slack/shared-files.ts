import type { App } from '@slack/bolt';
import { noteShared } from '../../channels/slack/upload.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';

/** Tells whichever process uploaded a file that it has appeared, which spares it reading the thread. */
export function handleSharedFiles(app: App, workspace: Workspace): void {
  app.event('message', async ({ event }) => {
    const { user, files = [] } = event as { user?: string; files?: { id: string }[] };
    if (files.length === 0 || user !== (await workspace.people.self()).userId) return;
    for (const { id } of files) await noteShared(workspace, id);
  });
}
