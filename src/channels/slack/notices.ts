import type { ReviewView } from '../../gate/review/view.ts';
import { oneLine } from '../../gate/text/reveal.ts';
import { noticesOf, type Notice } from '../../present/notices.ts';
import { answerButton } from './answer-button.ts';
import { mentionsOf, noteParagraph } from './card/sections.ts';
import { ignoreCodes } from './faults.ts';
import { pagedMessages } from './overflow.ts';
import { isUserId } from './people.ts';
import { postOnce, type Message } from './post-once.ts';
import { markup, plain, smallPrint } from './text.ts';
import type { Thread } from './threads.ts';
import type { Workspace } from './workspace.ts';

export const noticeKey = ({ id, delivery }: ReviewView, notice: Notice): string =>
  `${id}:${delivery}:notice:${notice.id}`;

export async function noticeMessages(
  workspace: Workspace,
  view: ReviewView,
  { text, notes, confirms }: Notice,
): Promise<Message[]> {
  const buttons = confirms ? [await answerButton(workspace, 'letThrough', view, { confirms })] : [];
  const paragraphs = notes.map((note) => noteParagraph(note));
  return pagedMessages(text, paragraphs, buttons);
}

/** Posts in the thread, once each, what a quiet redraw of the card would not bring to anyone's attention. */
export async function postNotices(
  workspace: Workspace,
  { channel, thread }: Thread,
  view: ReviewView,
  notices = noticesOf(view),
): Promise<void> {
  const title = oneLine(view.title, 200);
  for (const notice of notices) {
    const mentions = mentionsOf(notice.to, 100);
    // With nobody to mention, a reply would reach only those who already follow the thread.
    const broadcast = mentions === '' && !isUserId(view.address);
    for (const [page, message] of (await noticeMessages(workspace, view, notice)).entries()) {
      if (page === 0 && mentions) message.blocks.unshift({ type: 'section', text: markup(`🔔 ${mentions}`) });
      message.blocks.push(smallPrint(plain(`About “${title}”`)));
      message.text = `${title}: ${message.text}`;
      const posting = { channel, thread, key: `${noticeKey(view, notice)}:${page}` };
      await postOnce(workspace, { ...posting, broadcast: broadcast && page === 0 }, message).catch(
        ignoreCodes(/^thread_not_found$/),
      );
    }
  }
}
