import type { ModalView } from '@slack/types';
import { readList } from '../../../channels/slack/campaign/list-modal.ts';
import {
  draftsIn,
  leftOutPassages,
  QUEUE_MODALS,
  withNotice,
} from '../../../channels/slack/campaign/modal.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { typedTexts } from '../../../channels/slack/forms/restore-text.ts';
import { heading, line, span, type Paragraph } from '../../../channels/slack/rich-text.ts';
import { readVersionRef } from '../../../channels/slack/version-ref.ts';
import { approveShown } from '../../../gate/campaign/approve-shown.ts';
import { acceptFix } from '../../../gate/campaign/fix-once.ts';
import { LIST_EXPIRED } from '../../../gate/campaign/shown-versions.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { clip } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { showFix, showList, showNamed, showNext } from './modals.ts';
import type { QueueSession } from './session.ts';

/** A press this soon after a screen was drawn is the second half of a double click, meant for the screen before. */
const DOUBLE_PRESS = 800;
const TOO_QUICK = 'A double press counts once, so nothing was done to what is shown here.';

export const warningLine = (words: string): Paragraph[] => [heading(`⚠️ ${clip(words, 500)}`)];

/** One short line on the draft that was just answered. */
export function answered(what: string, { title }: ReviewView): Paragraph[] {
  return [line(span(`${what}: ${oneLine(title, 60)}`, 'aside'))];
}

async function approveDraft(session: QueueSession, form: SubmittedView): Promise<ModalView> {
  const { workspace, scope, state: pass } = session;
  const version = readVersionRef(pass.ticket);
  if (!version) return showNext(session);
  const [reason] = typedTexts(form).values();
  const id = `slack:queue:${form.id}:${pass.at}`;
  const act = { id, person: scope.person, seen: version.seen, verdict: 'approve', reason } as const;
  const { view, refusal } = await workspace.desk.submit(version, act);
  if (!refusal) return showNext(session, answered('✓ Approved', view));
  const title = view ? `“${oneLine(view.title, 60)}”` : 'the last draft';
  return showNamed(session, warningLine(`Your approval of ${title} was not counted. ${refusal.message}`));
}

async function approveList(session: QueueSession, form: SubmittedView): Promise<ModalView> {
  const { workspace, scope, state: pass } = session;
  const { kept, out } = readList(form);
  const outcome = await approveShown(workspace.desk, scope, pass.token ?? '', kept);
  const notice = outcome
    ? [
        heading(`✓ You approved ${draftsIn(outcome.done.length)}.`),
        ...leftOutPassages('Left out', outcome.leftOut),
      ]
    : warningLine(LIST_EXPIRED);
  return showList(session, notice, [...(pass.aside ?? []), ...out]);
}

async function fix(session: QueueSession): Promise<ModalView> {
  const { workspace, scope, state: pass } = session;
  const outcome = await acceptFix(workspace.desk, scope.person, pass.token ?? '');
  if (!outcome) return showNext(session, warningLine(LIST_EXPIRED));
  const { done, leftOut, replacements } = outcome;
  const notice = [
    heading(`✓ You fixed ${draftsIn(done.length)}.`),
    ...leftOutPassages('Left as they were', leftOut),
  ];
  // The edited draft is named only when more drafts hold the same words than one screen could show.
  const version = readVersionRef(pass.ticket);
  const edited = version && (await workspace.desk.view(version));
  return (edited && (await showFix(session, edited, replacements, notice))) ?? showNext(session, notice);
}

/** Does what a screen's submit button says, and gives the screen that follows. */
export async function press(
  session: QueueSession,
  form: SubmittedView,
  pressedAt: number,
): Promise<ModalView> {
  const { state: pass } = session;
  if (form.callback_id === QUEUE_MODALS.onward) return showNext(session, [], readVersionRef(pass.ticket)?.id);
  if (Math.abs(pressedAt - (pass.at ?? 0)) < DOUBLE_PRESS)
    return withNotice(form, pass, warningLine(TOO_QUICK));
  if (form.callback_id === QUEUE_MODALS.fix) return fix(session);
  return form.callback_id === QUEUE_MODALS.list ? approveList(session, form) : approveDraft(session, form);
}
