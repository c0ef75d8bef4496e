import type { App, BlockButtonAction } from '@slack/bolt';
import { pageLink } from '../../../channels/slack/campaign/page-link.ts';
import { ACTIONS } from '../../../channels/slack/card/card.ts';
import type { Message } from '../../../channels/slack/post-once.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { listenerOf } from '../clicks.ts';
import { admit, apologise } from '../interaction.ts';
import { inWords, whisper } from '../reply-privately.ts';

const LABEL = 'Preview the mail on the review page';

async function previewFor(workspace: Workspace, written: string | undefined, user: string): Promise<Message> {
  const admission = await admit(workspace, written, user);
  if (admission.refusal !== undefined) return inWords(admission.refusal);
  const { view, refusal } = await workspace.desk.check(admission.ticket, admission.person);
  if (refusal) return inWords(refusal.message);
  return { text: LABEL, blocks: [await pageLink(workspace, view, admission.person, LABEL)] };
}

/** Slack cannot draw HTML, so Preview gives the person their own link to the page that can. */
export function hearPreviews(app: App, workspace: Workspace): void {
  app.action<BlockButtonAction>(ACTIONS.preview, async ({ ack, body, action }) => {
    await ack();
    const answer = await previewFor(workspace, action.value, body.user.id).catch((error: unknown) =>
      inWords(apologise(workspace, error)),
    );
    await whisper(workspace, listenerOf(body), answer);
  });
}
