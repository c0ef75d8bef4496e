import { answerButton } from '../../channels/slack/answer-button.ts';
import { approveWithReasonButton } from '../../channels/slack/card/card.ts';
import { noteParagraph } from '../../channels/slack/card/sections.ts';
import { pagedMessages } from '../../channels/slack/overflow.ts';
import type { Message } from '../../channels/slack/post-once.ts';
import { heading, line, richText } from '../../channels/slack/rich-text.ts';
import { writeVersionRef } from '../../channels/slack/version-ref.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import type { Answer } from '../../gate/channel.ts';
import { isApproved } from '../../gate/review/state.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { oneLine } from '../../gate/text/reveal.ts';
import type { SubmissionBody } from '../../present/read-answer.ts';
import { remarkNotes } from '../../present/remarks.ts';
import { textMessage } from './reply-privately.ts';
import { isRefusal } from './typed-reply.ts';

/** Asks what someone meant. The buttons decide on the version in `view.seen`, and on no other. */
export async function askToDecide(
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

export const readFirst = (title: string): string =>
  `Not yet approved. Before you approve “${oneLine(title, 100)}”, read what was said about it:`;

/** Why a submission of `body` on this version was refused or is held. Empty if it simply counted. */
export async function explainAnswer(
  workspace: Workspace,
  { seen }: Pick<ReviewView, 'seen'>,
  body: SubmissionBody | undefined,
  answer: Answer,
): Promise<Message[]> {
  if (answer.accepted) return answer.pending ? [textMessage(answer.pending)] : [];
  const { refusal, view } = answer;
  if (!view) return [textMessage(refusal.message)];
  const shown = { ...view, seen };
  if (refusal.code === 'reason-needed' && view.needsReason)
    return [await askToDecide(workspace, shown, refusal.message)];
  // A closed card has no buttons, and only a rejection can still stop an approval that has not been used.
  if (refusal.kept && isApproved(view.status) && !isRefusal({ submission: body })) {
    const reject = await answerButton(workspace, 'reject', shown, { verdict: 'reject', reason: body?.reply });
    const { text, blocks } = textMessage(refusal.message);
    return [{ text, blocks: [...blocks, { type: 'actions', elements: [reject] }] }];
  }
  if (refusal.code !== 'remark-unconfirmed') return [textMessage(refusal.message)];

  const { remarks = [] } = refusal;
  const confirms = [...new Set([...(body?.confirms ?? []), ...remarks])];
  const button = await answerButton(workspace, 'approveAnyway', shown, { ...body, confirms });
  const notes = remarkNotes(view, remarks).map((note) => noteParagraph(note));
  return pagedMessages(readFirst(view.title), notes, [button]);
}
