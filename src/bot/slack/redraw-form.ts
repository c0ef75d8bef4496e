import type { App, BlockButtonAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { pageLink } from '../../channels/slack/campaign/page-link.ts';
import { COMMENT_ACTIONS } from '../../channels/slack/forms/comment-inputs.ts';
import { editForm, fullForm, hasRoom, type Redrawing } from '../../channels/slack/forms/edit-form.ts';
import type { SubmittedView } from '../../channels/slack/forms/form.ts';
import { TOGGLE_ACTION } from '../../channels/slack/forms/toggles.ts';
import { writeVersionRef, type VersionRef } from '../../channels/slack/version-ref.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import type { Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { identifyClick } from './interaction.ts';
import { replaceModal } from './modals.ts';

/** The controls inside an open edit form. */
export function handleFormButtons(app: App, workspace: Workspace): void {
  for (const actionId of [COMMENT_ACTIONS.add, TOGGLE_ACTION]) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      await ack();
      const form = body.view as SubmittedView;
      const click = await identifyClick(workspace, form.private_metadata, body.user.id);
      if (click.refusal !== undefined) return;
      const current = await workspace.desk.view(click.version);
      if (!current) return;
      const press = actionId === TOGGLE_ACTION ? { toggle: action } : { addComment: true };
      const view = await redrawForm(workspace, current, click, { form, ...press });
      await replaceModal(workspace, { view_id: form.id, hash: form.hash }, view);
    });
  }
  // Their choices are read when the form is submitted.
  for (const menu of [COMMENT_ACTIONS.severity, COMMENT_ACTIONS.anchor]) app.action(menu, ({ ack }) => ack());
}

/** The form drawn again. If Slack has no room for that, it stays as it is and offers the review page. */
export async function redrawForm(
  workspace: Workspace,
  view: ReviewView,
  { version, person }: { version: VersionRef; person: Person },
  again: Redrawing,
): Promise<ModalView> {
  const form = editForm(view, person, writeVersionRef(version.store, view), again);
  if (hasRoom(form, again)) return form;
  return fullForm(view, again.form, await pageLink(workspace, view, person, 'Edit it on the review page'));
}
