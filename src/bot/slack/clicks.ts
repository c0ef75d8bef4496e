import type { App, BlockButtonAction } from '@slack/bolt';
import { pageLink } from '../../channels/slack/campaign/page-link.ts';
import { ACTIONS } from '../../channels/slack/card/card.ts';
import { editForm } from '../../channels/slack/forms/edit-form.ts';
import { fitsEditForm } from '../../channels/slack/forms/field-inputs.ts';
import { overrideForm, rejectForm } from '../../channels/slack/forms/reason-form.ts';
import { writeVersionRef } from '../../channels/slack/version-ref.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { identifyClick } from './interaction.ts';
import { openModal, type Prepared } from './modals.ts';
import { textMessage } from './reply-privately.ts';

/** Why a button leads to the review page, and the words of the link. */
const ON_THE_PAGE: Record<string, [why: string, label: string]> = {
  [ACTIONS.preview]: ['Slack cannot show HTML.', 'Preview the mail'],
  [ACTIONS.reveal]: ['Slack shows only the masks of these credentials.', 'Reveal them'],
};
const TOO_LONG = [
  'This draft is too long for a Slack form. You can still comment in its thread.',
  'Edit it',
] as const;

/** The buttons that open a form. */
export function handleClicks(app: App, workspace: Workspace): void {
  const { edit, reject, approveWithReason, preview, reveal } = ACTIONS;
  for (const actionId of [edit, reject, approveWithReason, preview, reveal]) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      await ack();
      await openModal(workspace, body, prepare(workspace, body.user.id, action));
    });
  }
}

type Click = BlockButtonAction['actions'][number];

async function prepare(workspace: Workspace, user: string, action: Click): Promise<Prepared> {
  const click = await identifyClick(workspace, action.value, user);
  if (click.refusal !== undefined) return { answer: textMessage(click.refusal) };
  const { version, person } = click;
  const checked = await workspace.desk.check(version, person);
  // Someone else's approval came first, but a rejection is still kept, and can stop its use.
  if (action.action_id === ACTIONS.reject && checked.view?.stoppable)
    return { form: rejectForm(checked.view, action.value ?? '') };
  if (!checked.accepted) return { answer: textMessage(checked.refusal.message) };

  const { view } = checked;
  // These two do not show the text, so they stand for the version on the card that was clicked.
  if (action.action_id === ACTIONS.reject) return { form: rejectForm(view, action.value ?? '') };
  if (action.action_id === ACTIONS.approveWithReason) return { form: overrideForm(view, action.value ?? '') };
  const onThePage = ON_THE_PAGE[action.action_id];
  if (!onThePage && fitsEditForm(view))
    return { form: editForm(view, person, writeVersionRef(version.store, view)) };
  const [why, label] = onThePage ?? TOO_LONG;
  const { text, blocks } = textMessage(why);
  const link = await pageLink(workspace, view, person, `${label} on the review page`);
  return { answer: { text, blocks: [...blocks, link] } };
}
