import { answerButton } from '../../channels/slack/answer-button.ts';
import { approveWithReasonButton } from '../../channels/slack/card/card.ts';
import { noteParagraph } from '../../channels/slack/card/sections.ts';
import { noticeMessages } from '../../channels/slack/notices.ts';
import { pagedMessages } from '../../channels/slack/overflow.ts';
import type { Message } from '../../channels/slack/post-once.ts';
import { heading, line, richText } from '../../channels/slack/rich-text.ts';
import { writeVersionRef } from '../../channels/slack/version-ref.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import type { Answer } from '../../gate/channel.ts';
import type { Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { oneLine } from '../../gate/text/reveal.ts';
import { holdingNotices } from '../../present/notices.ts';
import type { SubmissionBody } from '../../present/read-answer.ts';
import { remarkNotes } from '../../present/remarks.ts';
import { approvalStands, describeOwnApproval } from '../../present/standing.ts';
import { textMessage } from './reply-privately.ts';

const STILL_STANDS = 'Your approval still stands. To stop the draft, reject it.';

/** Asks what someone meant. The buttons decide on the version in `view.seen`, and on no other. */
async function askToDecide(
  workspace: Workspace,
  view: ReviewView,
  words: string,
  reasonToReject?: string,
): Promise<Message> {
  const approve = view.needsReason
    ? approveWithReasonButton(writeVersionRef(await workspace.desk.storeId(), view))
    : await answerButton(workspace, 'approve', view, { verdict: 'approve', confirms: [] });
  const reject = await answerButton(workspace, 'reject', view, { verdict: 'reject', reason: reasonToReject });
  const question = `Do you want to decide “${oneLine(view.title, 100)}”?`;
  return {
    text: `${words} ${question}`,
    blocks: [...richText([line(words), heading(question)]), { type: 'actions', elements: [approve, reject] }],
  };
}

/** Answers words or a reaction that decided nothing. Someone who has approved is not asked to approve again. */
export async function askWriter(
  workspace: Workspace,
  view: ReviewView,
  person: Person,
  { words, mayRefuse, reason }: { words: string; mayRefuse: boolean; reason?: string | undefined },
): Promise<Message> {
  if (!approvalStands(view, person)) return askToDecide(workspace, view, words, reason);
  if (!mayRefuse) return textMessage(describeOwnApproval(view, person)?.text ?? words);
  return withReject(workspace, view, `${words} ${STILL_STANDS}`, reason);
}

async function withReject(
  workspace: Workspace,
  view: ReviewView,
  words: string,
  reason: string | undefined,
): Promise<Message> {
  const reject = await answerButton(workspace, 'reject', view, { verdict: 'reject', reason });
  const { text, blocks } = textMessage(words);
  return { text, blocks: [...blocks, { type: 'actions', elements: [reject] }] };
}

/** Shows the remarks that still hold an outsider's approval, with the button that lets it through. */
async function offerToLetThrough(workspace: Workspace, view: ReviewView): Promise<Message[]> {
  const [notice] = holdingNotices(view);
  return notice ? noticeMessages(workspace, view, notice) : [];
}

export const readFirst = (title: string): string =>
  `Not yet approved. Before you approve “${oneLine(title, 100)}”, read what was said about it:`;

/** Why a submission of `body` on this version was refused or is held. Empty if it simply counted. */
export async function explainAnswer(
  workspace: Workspace,
  { seen }: Pick<ReviewView, 'seen'>,
  body: SubmissionBody | undefined,
  answer: Answer,
): Promise<Message[]> {
  if (answer.pending) return [textMessage(answer.pending)];
  if (answer.accepted)
    return body?.confirms && !body.verdict ? offerToLetThrough(workspace, answer.view) : [];
  const { refusal, view } = answer;
  if (!view) return [textMessage(refusal.message)];
  const shown = { ...view, seen };
  if (refusal.code === 'reason-needed' && view.needsReason)
    return [await askToDecide(workspace, shown, refusal.message)];
  // A closed card has no buttons, and only a rejection can still stop an approval that has not been used.
  if (refusal.kept && view.stoppable)
    return [await withReject(workspace, shown, refusal.message, body?.reply)];
  // A colleague who says yes under a finished stage most likely means the approval that waits for them.
  const offer = refusal.code === 'moved-on' && !refusal.kept ? await offerToLetThrough(workspace, view) : [];
  if (offer.length > 0) return offer;
  if (refusal.code !== 'remark-unconfirmed') return [textMessage(refusal.message)];

  const { remarks = [] } = refusal;
  const confirms = [...new Set([...(body?.confirms ?? []), ...remarks])];
  const button = await answerButton(workspace, 'approveAnyway', shown, { ...body, confirms });
  const notes = remarkNotes(view, remarks).map((note) => noteParagraph(note));
  return pagedMessages(readFirst(view.title), notes, [button]);
}
