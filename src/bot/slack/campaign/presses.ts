import type { ModalView } from '@slack/types';
import { readList } from '../../../channels/slack/campaign/list-modal.ts';
import { draftsIn, leftOutPassages, sameAgain, SCREENS } from '../../../channels/slack/campaign/modal.ts';
import type { Returned } from '../../../channels/slack/forms/form.ts';
import { typedTexts } from '../../../channels/slack/forms/restore-text.ts';
import { heading, line, span, type Passage } from '../../../channels/slack/rich-text.ts';
import { clip, oneLine } from '../../../channels/slack/text.ts';
import { readTicket } from '../../../channels/slack/version-ref.ts';
import { approveShown } from '../../../gate/campaign/approve-shown.ts';
import { acceptFix } from '../../../gate/campaign/fix-once.ts';
import { SCREEN_EXPIRED } from '../../../gate/campaign/shown-versions.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { showFix, showList, showNamed, showNext } from './modals.ts';
import type { Sitting } from './session.ts';

/** A press this soon after a screen was drawn is the second half of a double click, meant for the screen before. */
const DOUBLE_PRESS = 800;
const TOO_QUICK = 'A double press counts once, so nothing was done to what is shown here.';

export const caution = (words: string): Passage[] => [heading(`⚠️ ${clip(words, 500)}`)];

/** One short line on the draft that was just answered. */
export function answered(what: string, { title }: ReviewView): Passage[] {
  return [line(span(`${what}: ${oneLine(title, 60)}`, 'aside'))];
}

async function approveDraft(sitting: Sitting, form: Returned): Promise<ModalView> {
  const { workspace, scope, pass } = sitting;
  const ticket = readTicket(pass.ticket);
  if (!ticket) return showNext(sitting);
  const [reason] = typedTexts(form).values();
  const id = `slack:queue:${form.id}:${pass.at}`;
  const act = { id, person: scope.person, seen: ticket.seen, verdict: 'approve', reason } as const;
  const { view, refusal } = await workspace.desk.submit(ticket, act);
  if (!refusal) return showNext(sitting, answered('✓ Approved', view));
  const title = view ? `“${oneLine(view.title, 60)}”` : 'the last draft';
  return showNamed(sitting, caution(`Your approval of ${title} was not counted. ${refusal.message}`));
}

async function approveList(sitting: Sitting, form: Returned): Promise<ModalView> {
  const { workspace, scope, pass } = sitting;
  const { kept, out } = readList(form);
  const outcome = await approveShown(workspace.desk, scope, pass.token ?? '', kept);
  const news = outcome
    ? [
        heading(`✓ You approved ${draftsIn(outcome.done.length)}.`),
        ...leftOutPassages('Left out', outcome.leftOut),
      ]
    : caution(SCREEN_EXPIRED);
  return showList(sitting, news, [...(pass.aside ?? []), ...out]);
}

async function fix(sitting: Sitting): Promise<ModalView> {
  const { workspace, scope, pass } = sitting;
  const outcome = await acceptFix(workspace.desk, scope.person, pass.token ?? '');
  if (!outcome) return showNext(sitting, caution(SCREEN_EXPIRED));
  const { done, leftOut, replacements } = outcome;
  const news = [
    heading(`✓ You fixed ${draftsIn(done.length)}.`),
    ...leftOutPassages('Left as they were', leftOut),
  ];
  // The edited draft is named only when more drafts hold the same words than one screen could show.
  const ticket = readTicket(pass.ticket);
  const edited = ticket && (await workspace.desk.view(ticket));
  return (edited && (await showFix(sitting, edited, replacements, news))) ?? showNext(sitting, news);
}

/** Does what a screen's submit button says, and gives the screen that follows. */
export async function press(sitting: Sitting, form: Returned, pressedAt: number): Promise<ModalView> {
  const { pass } = sitting;
  if (form.callback_id === SCREENS.onward) return showNext(sitting, [], readTicket(pass.ticket)?.id);
  if (Math.abs(pressedAt - (pass.at ?? 0)) < DOUBLE_PRESS) return sameAgain(form, pass, caution(TOO_QUICK));
  if (form.callback_id === SCREENS.fix) return fix(sitting);
  return form.callback_id === SCREENS.list ? approveList(sitting, form) : approveDraft(sitting, form);
}
