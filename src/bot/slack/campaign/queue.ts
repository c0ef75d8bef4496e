import type { App, BlockButtonAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { QUEUE_MODALS } from '../../../channels/slack/campaign/modal.ts';
import {
  QUEUE_ACTIONS,
  readQueueState,
  writeQueueState,
} from '../../../channels/slack/campaign/queue-state.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { button } from '../../../channels/slack/text.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { draftStep, listStep, openDraft } from '../../../gate/campaign/flow.ts';
import { leaveQueue, type Move } from '../../../gate/campaign/queue.ts';
import { TIMED_OUT, withTimeout } from '../../../gate/time/timeout.ts';
import { publishHome } from '../home.ts';
import { ACK_WITHIN } from '../interaction.ts';
import { openModal, placeholder, replaceModal } from '../modals.ts';
import { textMessage } from '../reply-privately.ts';
import { openForm } from './forms.ts';
import { holdForThread } from './hold-for-thread.ts';
import { handleListMenus } from './list-menus.ts';
import { press } from './presses.ts';
import { attempt, loadSession, type QueueSession } from './session.ts';
import { drawList, drawStep } from './steps.ts';

const showNext = async (session: QueueSession, move: Move): Promise<ModalView> =>
  drawStep(session, await draftStep(session, undefined, move));

export function handleQueue(app: App, workspace: Workspace): void {
  const first: Record<string, (session: QueueSession) => Promise<ModalView>> = {
    [QUEUE_ACTIONS.next]: async (session) =>
      session.version ? drawStep(session, await openDraft(session, session.version)) : showNext(session, {}),
    [QUEUE_ACTIONS.list]: (session) => drawList(session, listStep),
  };
  for (const [actionId, draw] of Object.entries(first)) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      await ack();
      const preparing = loadSession(workspace, action.value, body.user.id).then(async (session) =>
        typeof session === 'string' ? { answer: textMessage(session) } : { form: await draw(session) },
      );
      await openModal(workspace, body, preparing);
    });
  }
  handleModalButtons(app, workspace);
  handleListMenus(app, workspace);
  for (const callbackId of Object.values(QUEUE_MODALS)) handleModalSubmit(app, workspace, callbackId);
}

function handleModalButtons(app: App, workspace: Workspace): void {
  for (const actionId of [QUEUE_ACTIONS.skip, QUEUE_ACTIONS.edit, QUEUE_ACTIONS.reject]) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      await ack();
      const form = body.view as SubmittedView;
      const view = await attempt(workspace, form, body.user.id, async (session) => {
        if (actionId === QUEUE_ACTIONS.skip)
          return showNext(session, {
            skip: form.callback_id === QUEUE_MODALS.draft ? action.value : undefined,
          });
        // The Edit form can approve too.
        const held = actionId === QUEUE_ACTIONS.edit && (await holdForThread(session, form));
        return held || openForm(session, actionId, form.id, body.trigger_id);
      });
      if (view) await replaceModal(workspace, { view_id: form.id, hash: form.hash }, view);
    });
  }
}

function handleModalSubmit(app: App, workspace: Workspace, callbackId: string): void {
  // The next modal is sent in the acknowledgement, so working through the queue takes no call to Slack.
  app.view(callbackId, async ({ ack, body, view }) => {
    const pressedAt = Date.now();
    const form = view as SubmittedView;
    const pressing = attempt(workspace, form, body.user.id, (session) => press(session, form, pressedAt));
    const next = await withTimeout(ACK_WITHIN, pressing);
    if (next !== TIMED_OUT) return ack({ response_action: 'update', view: next });

    const reopen = callbackId === QUEUE_MODALS.list ? QUEUE_ACTIONS.list : QUEUE_ACTIONS.next;
    const state = writeQueueState({ store: '', ...readQueueState(form.private_metadata), aside: undefined });
    const saving = placeholder('Saving', 'Saving your answer…', button('Continue', reopen, state));
    await ack({ response_action: 'update', view: saving }).catch(() => {});
    await replaceModal(workspace, { external_id: saving.external_id }, await pressing);
  });

  app.view({ callback_id: callbackId, type: 'view_closed' }, async ({ ack, body, view }) => {
    await ack();
    await leaveQueue(workspace.desk, await workspace.people.actor(body.user.id));
    if (!readQueueState(view.private_metadata)?.channel) await publishHome(workspace, body.user.id);
  });
}
