import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { App, BlockButtonAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { withFreshTimestamp, withNotice, QUEUE_MODALS } from '../../../channels/slack/campaign/modal.ts';
import { QUEUE_ACTIONS, readQueueState } from '../../../channels/slack/campaign/queue-state.ts';
import { retryRateLimited, ignoreCodes } from '../../../channels/slack/faults.ts';
import { noticeView, type SubmittedView } from '../../../channels/slack/forms/form.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { leaveQueue } from '../../../gate/campaign/queue.ts';
import { withTimeout, TIMED_OUT } from '../../../gate/time/timeout.ts';
import { recipientOf, openModal } from '../clicks.ts';
import { publishHome } from '../home/home.ts';
import { ACK_WITHIN, reportError } from '../interaction.ts';
import { textMessage, replyPrivately } from '../reply-privately.ts';
import { openForm, replaceModal } from './forms.ts';
import { showList, showNamed, showNext } from './modals.ts';
import { warningLine, press } from './presses.ts';
import { loadSession, type QueueSession } from './session.ts';

export function handleQueue(app: App, workspace: Workspace): void {
  handleQueueOpening(app, workspace);
  handleModalButtons(app, workspace);
  for (const callbackId of Object.values(QUEUE_MODALS)) handleModalSubmit(app, workspace, callbackId);
}

function handleQueueOpening(app: App, workspace: Workspace): void {
  const first = { [QUEUE_ACTIONS.next]: showNamed, [QUEUE_ACTIONS.list]: showList };
  for (const [actionId, draw] of Object.entries(first)) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      await ack();
      const errorAnswer = (error: unknown): { answer: ReturnType<typeof textMessage> } => ({
        answer: textMessage(reportError(workspace, error)),
      });
      const preparing = loadSession(workspace, action.value, body.user.id)
        .then(async (session) =>
          typeof session === 'string' ? { answer: textMessage(session) } : { form: await draw(session) },
        )
        .catch(errorAnswer);
      const { answer } = await openModal(workspace, body.trigger_id, preparing).catch(errorAnswer);
      if (answer) await replyPrivately(workspace, recipientOf(body), answer);
    });
  }
}

/** What `act` makes of a screen. After a refusal or a fault the screen stays, and says so. */
async function attempt<T>(
  workspace: Workspace,
  form: SubmittedView,
  user: string,
  act: (session: QueueSession) => Promise<T>,
): Promise<T | ModalView> {
  const stay = (words: string): ModalView =>
    withNotice(form, readQueueState(form.private_metadata) ?? { store: '' }, warningLine(words));
  try {
    const session = await loadSession(workspace, form.private_metadata, user);
    return typeof session === 'string' ? stay(session) : await act(session);
  } catch (error) {
    return stay(reportError(workspace, error));
  }
}

function handleModalButtons(app: App, workspace: Workspace): void {
  for (const actionId of [QUEUE_ACTIONS.skip, QUEUE_ACTIONS.edit, QUEUE_ACTIONS.reject]) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      await ack();
      const form = body.view as SubmittedView;
      const view = await attempt<ModalView | void>(workspace, form, body.user.id, (session) =>
        actionId === QUEUE_ACTIONS.skip
          ? showNext(session, [], form.callback_id === QUEUE_MODALS.draft ? action.value : undefined)
          : openForm(session, actionId, form.id, body.trigger_id),
      );
      if (view) await replaceModal(workspace, form.id, view, form.hash);
    });
  }
}

function handleModalSubmit(app: App, workspace: Workspace, callbackId: string): void {
  // The next screen travels in the acknowledgement, so working through the queue takes no call to Slack.
  app.view(callbackId, async ({ ack, body, view }) => {
    const pressedAt = Date.now();
    const form = view as SubmittedView;
    const pressing = attempt(workspace, form, body.user.id, (session) => press(session, form, pressedAt));
    const next = await withTimeout(ACK_WITHIN, pressing);
    if (next !== TIMED_OUT) return ack({ response_action: 'update', view: next });

    const id = randomUUID();
    const saving = noticeView('Saving', 'Saving your answer…', { external_id: id });
    await ack({ response_action: 'update', view: saving }).catch(() => {});
    await showLate(workspace, id, await pressing);
  });

  app.view({ callback_id: callbackId, type: 'view_closed' }, async ({ ack, body, view }) => {
    await ack();
    await leaveQueue(workspace.desk, await workspace.people.actor(body.user.id));
    if (!readQueueState(view.private_metadata)?.channel) await publishHome(workspace, body.user.id);
  });
}

async function showLate({ web, stopped }: Workspace, id: string, view: ModalView): Promise<void> {
  // Slack may not have put "Saving" up yet.
  for (const wait of [0, 300, 1000]) {
    await delay(wait, undefined, { signal: stopped });
    const update = (): Promise<unknown> =>
      web.views.update({ external_id: id, view: withFreshTimestamp(view) });
    if (await retryRateLimited(stopped, update).catch(ignoreCodes(/^not_found$/))) return;
  }
}
