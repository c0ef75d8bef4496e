import { QUEUE_ACTIONS, writeQueueState } from '../../../channels/slack/campaign/queue-state.ts';
import { editForm } from '../../../channels/slack/forms/edit-form.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { rejectForm } from '../../../channels/slack/forms/reason-form.ts';
import { plain } from '../../../channels/slack/text.ts';
import { readVersionRef } from '../../../channels/slack/version-ref.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { replacementsIn } from '../../../gate/campaign/replacements.ts';
import type { Json } from '../../../gate/content/json.ts';
import { withTimeout } from '../../../gate/time/timeout.ts';
import { reportError } from '../interaction.ts';
import { replaceModal } from '../modals.ts';
import { showFix, showNamed, showNext } from './modals.ts';
import { answered, warningLine } from './presses.ts';
import { loadSession, type QueueSession } from './session.ts';

const FORM_LASTS = 12 * 3_600_000;
/** The form closes after this long, even if the screen beneath it is not ready. */
const READY_WITHIN = 700;

/** The queue beneath a form, and the text that the form began with. */
interface ParentModal {
  pass: string;
  before: Json;
}

const keyOf = (viewId: string): string => `slack:queue-form:${viewId}`;

/** Lays the ordinary Edit or Reject form over a draft's screen. */
export async function openForm(
  session: QueueSession,
  action: string,
  viewId: string,
  trigger: string,
): Promise<void> {
  const { workspace, scope, state: pass } = session;
  const { desk, web } = workspace;
  const version = readVersionRef(pass.ticket);
  if (!version) return;
  const { view, refusal } = await desk.check(version, scope.person);
  if (refusal || view.seen.hash !== version.seen.hash) {
    const notice = warningLine(
      refusal?.message ?? 'Someone has changed the text. Here it is as it stands now.',
    );
    return void (await replaceModal(workspace, { view_id: viewId }, await showNamed(session, notice)));
  }
  const editing = action === QUEUE_ACTIONS.edit;
  const form = editing
    ? editForm(view, scope.person, pass.ticket ?? '')
    : rejectForm(view, pass.ticket ?? '');
  const parent: ParentModal = { pass: writeQueueState(pass), before: editing ? view.content : null };
  await desk.records.put(keyOf(viewId), JSON.stringify(parent), { ttl: FORM_LASTS });
  await web.views.push({ trigger_id: trigger, view: { ...form, close: plain('Back') } });
}

async function moveOn(workspace: Workspace, viewId: string, user: string): Promise<void> {
  const stored = await workspace.desk.records.get(keyOf(viewId));
  if (stored === undefined) return;
  const { pass, before } = JSON.parse(stored) as ParentModal;
  const session = await loadSession(workspace, pass, user);
  if (typeof session === 'string') return;
  const version = readVersionRef(session.state.ticket);
  const view = version && (await workspace.desk.view(version));
  if (!view) return void (await replaceModal(workspace, { view_id: viewId }, await showNext(session)));

  const notice = answered(view.status === 'rejected' ? '✓ Rejected' : '✓ Saved', view);
  const fix = await showFix(session, view, replacementsIn(before, view.content), notice);
  await replaceModal(workspace, { view_id: viewId }, fix ?? (await showNamed(session, notice)));
}

/** After a form has been accepted: if it lay over a queue, that moves on, or offers the same edit in the other drafts. */
export async function afterForm(workspace: Workspace, form: SubmittedView, user: string): Promise<undefined> {
  const parent = form.previous_view_id;
  if (!parent) return;
  const moving = moveOn(workspace, parent, user).catch((error: unknown) => reportError(workspace, error));
  await withTimeout(READY_WITHIN, moving);
}
