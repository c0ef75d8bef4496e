import type { ModalView } from '@slack/types';
import { readList } from '../../../channels/slack/campaign/list-modal.ts';
import { QUEUE_MODALS, withWarning } from '../../../channels/slack/campaign/modal.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { typedTexts } from '../../../channels/slack/forms/restore-text.ts';
import {
  afterAnswer,
  applyFix,
  approveList,
  draftStep,
  recordAnswer,
  type Step,
} from '../../../gate/campaign/flow.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import type { QueueSession } from './session.ts';
import { drawList, drawStep } from './steps.ts';

/** A press this soon after a modal was drawn is the second half of a double click, meant for the modal before. */
const DOUBLE_PRESS = 800;
const TOO_QUICK = 'A double press counts once, so nothing was done to what is shown here.';

async function approveDraft(session: QueueSession, form: SubmittedView): Promise<Step> {
  const { desk, scope, state, version } = session;
  if (!version) return draftStep(session);
  const [reason] = typedTexts(form).values();
  const id = `slack:queue:${form.id}:${state.at}`;
  const approval = { id, person: scope.person, seen: version.seen, verdict: 'approve', reason } as const;
  const { view, refusal } = await desk.submit(version, approval);
  if (!refusal) return afterAnswer(session, view, await recordAnswer(session, view));
  const title = view ? `“${oneLine(view.title, 60)}”` : 'the last draft';
  const why = `Your approval of ${title} was not counted. ${refusal.message}`;
  return draftStep(session, { kind: 'refused', reason: why }, { prefer: version.id });
}

/** Does what a modal's submit button says, and gives the modal that follows. */
export async function press(
  session: QueueSession,
  form: SubmittedView,
  pressedAt: number,
): Promise<ModalView> {
  const { token = '', aside = [], at = 0 } = session.state;
  if (form.callback_id === QUEUE_MODALS.onward)
    return drawStep(session, await draftStep(session, undefined, { skip: session.version?.id }));
  if (Math.abs(pressedAt - at) < DOUBLE_PRESS) return withWarning(form, TOO_QUICK);
  if (form.callback_id === QUEUE_MODALS.fix) return drawStep(session, await applyFix(session, { token }));
  if (form.callback_id === QUEUE_MODALS.draft) return drawStep(session, await approveDraft(session, form));
  const { kept: ticked, out } = readList(form);
  return drawList(session, (fits) =>
    approveList(session, { token, ticked, unticked: [...aside, ...out] }, fits),
  );
}
