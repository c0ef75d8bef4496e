import type { ModalView } from '@slack/types';
import { readDeclined } from '../../../channels/slack/campaign/fix-modal.ts';
import { readList } from '../../../channels/slack/campaign/leave-out.ts';
import { QUEUE_MODALS, withRemarks, withWarning } from '../../../channels/slack/campaign/modal.ts';
import { noteParagraph } from '../../../channels/slack/card/sections.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { typedTexts } from '../../../channels/slack/forms/restore-text.ts';
import { isDoublePress } from '../../../gate/campaign/double-press.ts';
import { afterAnswer, applyFix, approveList, draftStep, recordAnswer } from '../../../gate/campaign/flow.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { DOUBLE_PRESS } from '../../../present/campaign.ts';
import { remarkNotes } from '../../../present/remarks.ts';
import { readFirst } from '../questions.ts';
import { holdForThread } from './hold-for-thread.ts';
import type { QueueSession } from './session.ts';
import { drawList, drawStep } from './steps.ts';

async function approveDraft(session: QueueSession, form: SubmittedView): Promise<ModalView> {
  const { desk, scope, state, version } = session;
  if (!version) return drawStep(session, await draftStep(session));
  const [reason] = typedTexts(form).values();
  const { confirms = [], at } = state;
  const approval = {
    person: scope.person,
    seen: version.seen,
    verdict: 'approve',
    reason,
    confirms,
  } as const;
  const { view, refusal } = await desk.submit(version, { ...approval, id: `slack:queue:${form.id}:${at}` });
  if (!refusal) return drawStep(session, await afterAnswer(session, view, await recordAnswer(session, view)));
  if (view && refusal.remarks) {
    const notes = remarkNotes(view, refusal.remarks).map((note) => noteParagraph(note));
    const shown = [...new Set([...confirms, ...refusal.remarks])];
    return withRemarks(form, readFirst(view.title), notes, { confirms: shown });
  }
  const title = view ? `“${oneLine(view.title, 60)}”` : 'the last draft';
  const why = `Your approval of ${title} was not counted. ${refusal.message}`;
  return drawStep(
    session,
    await draftStep(session, { kind: 'refused', reason: why }, { prefer: version.id }),
  );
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
  if (isDoublePress(session.desk, at, pressedAt)) return withWarning(form, DOUBLE_PRESS);
  if (form.callback_id === QUEUE_MODALS.fix)
    return drawStep(session, await applyFix(session, { token, declined: readDeclined(form) }));
  const held = await holdForThread(session, form);
  if (held) return held;
  if (form.callback_id === QUEUE_MODALS.draft) return approveDraft(session, form);
  const { kept: ticked, out } = readList(form);
  return drawList(session, (flow) => approveList(flow, { token, ticked, unticked: [...aside, ...out] }));
}
