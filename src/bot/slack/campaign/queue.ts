import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { App, BlockButtonAction } from '@slack/bolt';
import type { ModalView } from '@slack/types';
import { restamped, sameAgain, SCREENS } from '../../../channels/slack/campaign/modal.ts';
import { QUEUE_ACTIONS, readPass } from '../../../channels/slack/campaign/queue-state.ts';
import { patiently, unless } from '../../../channels/slack/faults.ts';
import { noticeView, type Returned } from '../../../channels/slack/forms/form.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { leaveQueue } from '../../../gate/campaign/queue.ts';
import { inTime, LATE } from '../../../gate/time/timeout.ts';
import { listenerOf, show } from '../clicks.ts';
import { publishHome } from '../home/home.ts';
import { ACK_WITHIN, apologise } from '../interaction.ts';
import { inWords, whisper } from '../reply-privately.ts';
import { openForm, replaceScreen } from './forms.ts';
import { showList, showNamed, showNext } from './modals.ts';
import { caution, press } from './presses.ts';
import { sitDown, type Sitting } from './session.ts';

export function hearQueue(app: App, workspace: Workspace): void {
  hearOpenings(app, workspace);
  hearScreenButtons(app, workspace);
  for (const callbackId of Object.values(SCREENS)) hearScreen(app, workspace, callbackId);
}

function hearOpenings(app: App, workspace: Workspace): void {
  const first = { [QUEUE_ACTIONS.next]: showNamed, [QUEUE_ACTIONS.list]: showList };
  for (const [actionId, draw] of Object.entries(first)) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      await ack();
      const apology = (error: unknown): { answer: ReturnType<typeof inWords> } => ({
        answer: inWords(apologise(workspace, error)),
      });
      const preparing = sitDown(workspace, action.value, body.user.id)
        .then(async (sitting) =>
          typeof sitting === 'string' ? { answer: inWords(sitting) } : { form: await draw(sitting) },
        )
        .catch(apology);
      const { answer } = await show(workspace, body.trigger_id, preparing).catch(apology);
      if (answer) await whisper(workspace, listenerOf(body), answer);
    });
  }
}

/** What `act` makes of a screen. After a refusal or a fault the screen stays, and says so. */
async function attempt<T>(
  workspace: Workspace,
  form: Returned,
  user: string,
  act: (sitting: Sitting) => Promise<T>,
): Promise<T | ModalView> {
  const stay = (words: string): ModalView =>
    sameAgain(form, readPass(form.private_metadata) ?? { store: '' }, caution(words));
  try {
    const sitting = await sitDown(workspace, form.private_metadata, user);
    return typeof sitting === 'string' ? stay(sitting) : await act(sitting);
  } catch (error) {
    return stay(apologise(workspace, error));
  }
}

function hearScreenButtons(app: App, workspace: Workspace): void {
  for (const actionId of [QUEUE_ACTIONS.skip, QUEUE_ACTIONS.edit, QUEUE_ACTIONS.reject]) {
    app.action<BlockButtonAction>(actionId, async ({ ack, body, action }) => {
      await ack();
      const form = body.view as Returned;
      const view = await attempt<ModalView | void>(workspace, form, body.user.id, (sitting) =>
        actionId === QUEUE_ACTIONS.skip
          ? showNext(sitting, [], form.callback_id === SCREENS.draft ? action.value : undefined)
          : openForm(sitting, actionId, form.id, body.trigger_id),
      );
      if (view) await replaceScreen(workspace, form.id, view, form.hash);
    });
  }
}

function hearScreen(app: App, workspace: Workspace, callbackId: string): void {
  // The next screen travels in the acknowledgement, so working through the queue takes no call to Slack.
  app.view(callbackId, async ({ ack, body, view }) => {
    const pressedAt = Date.now();
    const form = view as Returned;
    const pressing = attempt(workspace, form, body.user.id, (sitting) => press(sitting, form, pressedAt));
    const next = await inTime(ACK_WITHIN, pressing);
    if (next !== LATE) return ack({ response_action: 'update', view: next });

    const id = randomUUID();
    const saving = noticeView('Saving', 'Saving your answer…', { external_id: id });
    await ack({ response_action: 'update', view: saving }).catch(() => {});
    await showLate(workspace, id, await pressing);
  });

  app.view({ callback_id: callbackId, type: 'view_closed' }, async ({ ack, body, view }) => {
    await ack();
    await leaveQueue(workspace.desk, await workspace.people.actor(body.user.id));
    if (!readPass(view.private_metadata)?.channel) await publishHome(workspace, body.user.id);
  });
}

async function showLate({ web, stopped }: Workspace, id: string, view: ModalView): Promise<void> {
  // Slack may not have put "Saving" up yet.
  for (const wait of [0, 300, 1000]) {
    await delay(wait, undefined, { signal: stopped });
    const update = (): Promise<unknown> => web.views.update({ external_id: id, view: restamped(view) });
    if (await patiently(stopped, update).catch(unless(/^not_found$/))) return;
  }
}
