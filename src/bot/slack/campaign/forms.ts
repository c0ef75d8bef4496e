import type { ModalView } from '@slack/types';
import { restamped } from '../../../channels/slack/campaign/modal.ts';
import { QUEUE_ACTIONS, writePass } from '../../../channels/slack/campaign/queue-state.ts';
import { patiently, unless } from '../../../channels/slack/faults.ts';
import { editForm } from '../../../channels/slack/forms/edit-form.ts';
import type { Returned } from '../../../channels/slack/forms/form.ts';
import { rejectForm } from '../../../channels/slack/forms/reason-form.ts';
import { plain } from '../../../channels/slack/text.ts';
import { readTicket } from '../../../channels/slack/version-ref.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import { replacementsIn } from '../../../gate/campaign/replacements.ts';
import type { Json } from '../../../gate/content/json.ts';
import { inTime } from '../../../gate/time/timeout.ts';
import { apologise } from '../interaction.ts';
import { showFix, showNamed, showNext } from './modals.ts';
import { answered, caution } from './presses.ts';
import { sitDown, type Sitting } from './session.ts';

const FORM_LASTS = 12 * 3_600_000;
/** The form closes after this long, even if the screen beneath it is not ready. */
const READY_WITHIN = 700;

/** The queue beneath a form, and the text that the form began with. */
interface Beneath {
  pass: string;
  before: Json;
}

const keyOf = (viewId: string): string => `slack:queue-form:${viewId}`;

/** With a `hash`, a screen that has moved on meanwhile is left alone. */
export async function replaceScreen(
  { web, stopped }: Workspace,
  viewId: string,
  view: ModalView,
  hash?: string,
): Promise<void> {
  const update = (): Promise<unknown> =>
    web.views.update({ view_id: viewId, view: restamped(view), ...(hash && { hash }) });
  await patiently(stopped, update).catch(unless(/^(not_found|hash_conflict)$/));
}

/** Lays the ordinary Edit or Reject form over a draft's screen. */
export async function openForm(
  sitting: Sitting,
  action: string,
  viewId: string,
  trigger: string,
): Promise<void> {
  const { workspace, scope, pass } = sitting;
  const { desk, web } = workspace;
  const ticket = readTicket(pass.ticket);
  if (!ticket) return;
  const { view, refusal } = await desk.check(ticket, scope.person);
  if (refusal || view.seen.hash !== ticket.seen.hash) {
    const news = caution(refusal?.message ?? 'Someone has changed the text. Here it is as it stands now.');
    return replaceScreen(workspace, viewId, await showNamed(sitting, news));
  }
  const editing = action === QUEUE_ACTIONS.edit;
  const form = editing
    ? editForm(view, scope.person, pass.ticket ?? '')
    : rejectForm(view, pass.ticket ?? '');
  const beneath: Beneath = { pass: writePass(pass), before: editing ? view.content : null };
  await desk.records.put(keyOf(viewId), JSON.stringify(beneath), { ttl: FORM_LASTS });
  await web.views.push({ trigger_id: trigger, view: { ...form, close: plain('Back') } });
}

async function moveOn(workspace: Workspace, viewId: string, user: string): Promise<void> {
  const stored = await workspace.desk.records.get(keyOf(viewId));
  if (stored === undefined) return;
  const { pass, before } = JSON.parse(stored) as Beneath;
  const sitting = await sitDown(workspace, pass, user);
  if (typeof sitting === 'string') return;
  const ticket = readTicket(sitting.pass.ticket);
  const view = ticket && (await workspace.desk.view(ticket));
  if (!view) return replaceScreen(workspace, viewId, await showNext(sitting));

  const news = answered(view.status === 'rejected' ? '✓ Rejected' : '✓ Saved', view);
  const fix = await showFix(sitting, view, replacementsIn(before, view.content), news);
  await replaceScreen(workspace, viewId, fix ?? (await showNamed(sitting, news)));
}

/** After a form has been accepted: if it lay over a queue, that moves on, or offers the same edit in the other drafts. */
export async function afterForm(workspace: Workspace, form: Returned, user: string): Promise<undefined> {
  const beneath = form.previous_view_id;
  if (!beneath) return;
  const moving = moveOn(workspace, beneath, user).catch((error: unknown) => apologise(workspace, error));
  await inTime(READY_WITHIN, moving);
}
