import type { ModalView } from '@slack/types';
import { QUEUE_ACTIONS, writeQueueState } from '../../../channels/slack/campaign/queue-state.ts';
import { editForm } from '../../../channels/slack/forms/edit-form.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { rejectForm } from '../../../channels/slack/forms/reason-form.ts';
import { plain } from '../../../channels/slack/text.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { afterAnswer, draftStep, recordAnswer } from '../../../gate/campaign/flow.ts';
import type { Json } from '../../../gate/content/json.ts';
import { readRecord, writeRecord } from '../../../gate/records.ts';
import { withTimeout } from '../../../gate/time/timeout.ts';
import { reportError } from '../interaction.ts';
import { replaceModal } from '../modals.ts';
import { loadSession, type QueueSession } from './session.ts';
import { drawStep } from './steps.ts';

const FORM_LASTS = 12 * 3_600_000;
/** The form closes after this long, even if the modal beneath it is not ready. */
const READY_WITHIN = 700;

/** Stored while a form is open: the queue's state (`pass`), and the text that the form began with. */
interface ParentModal {
  pass: string;
  before: Json;
}

const keyOf = (viewId: string): string => `slack:queue-form:${viewId}`;

/** Pushes the usual Edit or Reject form over a draft's modal. If the draft has moved on, gives the modal to show instead. */
export async function openForm(
  session: QueueSession,
  action: string,
  viewId: string,
  trigger: string,
): Promise<ModalView | undefined> {
  const { workspace, desk, scope, state, version } = session;
  if (!version) return undefined;
  const { view, refusal } = await desk.check(version, scope.person);
  if (refusal || view.seen.hash !== version.seen.hash) {
    const reason = refusal?.message ?? 'Someone has changed the text. Here it is as it stands now.';
    return drawStep(session, await draftStep(session, { kind: 'refused', reason }, { prefer: version.id }));
  }
  const editing = action === QUEUE_ACTIONS.edit;
  const form = editing
    ? editForm(view, scope.person, state.ticket ?? '')
    : rejectForm(view, state.ticket ?? '');
  const parent: ParentModal = { pass: writeQueueState(state), before: editing ? view.content : null };
  await writeRecord(desk.records, keyOf(viewId), parent, FORM_LASTS);
  await workspace.web.views.push({ trigger_id: trigger, view: { ...form, close: plain('Back') } });
  return undefined;
}

async function moveOn(workspace: Workspace, viewId: string, user: string): Promise<void> {
  const parent = await readRecord<ParentModal>(workspace.desk.records, keyOf(viewId));
  if (!parent) return;
  const session = await loadSession(workspace, parent.pass, user);
  if (typeof session === 'string') return;
  const view = session.version && (await workspace.desk.view(session.version));
  const step = view
    ? afterAnswer(session, view, await recordAnswer(session, view, parent.before))
    : draftStep(session);
  await replaceModal(workspace, { view_id: viewId }, await drawStep(session, await step));
}

/** Moves on the queue, if any, beneath a form that has been accepted. */
export async function afterForm(workspace: Workspace, form: SubmittedView, user: string): Promise<undefined> {
  const parent = form.previous_view_id;
  if (!parent) return;
  const moving = moveOn(workspace, parent, user).catch((error: unknown) => reportError(workspace, error));
  await withTimeout(READY_WITHIN, moving);
}
