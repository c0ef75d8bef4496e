import type { App, BlockButtonAction } from '@slack/bolt';
import { pageLink } from '../../../channels/slack/campaign/page-link.ts';
import { ACTIONS } from '../../../channels/slack/card/card.ts';
import type { Message } from '../../../channels/slack/post-once.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { identifyClick, reportError } from '../interaction.ts';
import { recipientOf, replyPrivately, textMessage } from '../reply-privately.ts';

const LABEL = 'Preview the mail on the review page';

async function previewFor(workspace: Workspace, written: string | undefined, user: string): Promise<Message> {
  const click = await identifyClick(workspace, written, user);
  if (click.refusal !== undefined) return textMessage(click.refusal);
  const { view, refusal } = await workspace.desk.check(click.version, click.person);
  if (refusal) return textMessage(refusal.message);
  return { text: LABEL, blocks: [await pageLink(workspace, view, click.person, LABEL)] };
}

/** Slack cannot draw HTML, so Preview gives the person their own link to the page that can. */
export function handlePreviews(app: App, workspace: Workspace): void {
  app.action<BlockButtonAction>(ACTIONS.preview, async ({ ack, body, action }) => {
    await ack();
    const answer = await previewFor(workspace, action.value, body.user.id).catch((error: unknown) =>
      textMessage(reportError(workspace, error)),
    );
    await replyPrivately(workspace, recipientOf(body), answer);
  });
}
