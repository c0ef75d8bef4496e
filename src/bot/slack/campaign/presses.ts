import type { ModalView } from '@slack/types';
import { readList } from '../../../channels/slack/campaign/list-modal.ts';
import { QUEUE_MODALS, withRemarks, withWarning } from '../../../channels/slack/campaign/modal.ts';
import { noteParagraph } from '../../../channels/slack/card/sections.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { typedTexts } from '../../../channels/slack/forms/restore-text.ts';
import { afterAnswer, applyFix, approveList, draftStep, recordAnswer } from '../../../gate/campaign/flow.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { remarkNotes } from '../../../present/remarks.ts';
import { readFirst } from '../questions.ts';
import { holdForThread } from './hold-for-thread.ts';
import type { QueueSession } from './session.ts';
import { drawList, drawStep } from './steps.ts';

/** A press this soon after a modal was drawn is the second half of a double click, meant for the modal before. */
const DOUBLE_PRESS = 800;
const TOO_QUICK = 'A double press counts once, so nothing was done to what is shown here.';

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
  if (Math.abs(pressedAt - at) < DOUBLE_PRESS) return withWarning(form, TOO_QUICK);
  if (form.callback_id === QUEUE_MODALS.fix) return drawStep(session, await applyFix(session, { token }));
  const held = await holdForThread(session, form);
  if (held) return held;
  if (form.callback_id === QUEUE_MODALS.draft) return approveDraft(session, form);
  const { kept: ticked, out } = readList(form);
  return drawList(session, (fits) =>
    approveList(session, { token, ticked, unticked: [...aside, ...out] }, fits),
  );
}
