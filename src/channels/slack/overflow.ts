import type { Button } from '@slack/types';
import { sha256 } from '../../gate/content/json.ts';
import { permanentFault } from '../../gate/errors.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { oneLine } from '../../gate/text/reveal.ts';
import type { Overflow } from './card/card.ts';
import { postOnce, type Message, type Posting } from './post-once.ts';
import { asTextFile, heading, paginate, richText, sizeOf, type Paragraph } from './rich-text.ts';
import { plain, smallPrint } from './text.ts';
import type { Thread } from './threads.ts';
import { uploadOnce } from './upload.ts';
import type { Workspace } from './workspace.ts';

const PAGE_BUDGET = 7000;
/** The most text to post as messages. Longer text is uploaded as a file. */
const MOST_IN_MESSAGES = 3 * PAGE_BUDGET;

/** `key` names the delivery. Each message adds its own part to it. */
type InThread = Posting & Thread;

/** `paragraphs` whole, under `lead`, in as many messages as that takes. The buttons come after the last word. */
export function pagedMessages(lead: string, paragraphs: Paragraph[], buttons: Button[]): Message[] {
  const pages = paginate([heading(lead), ...paragraphs], PAGE_BUDGET);
  const messages = pages.map((page): Message => ({ text: oneLine(lead, 300), blocks: richText(page) }));
  if (buttons.length > 0) messages.at(-1)?.blocks.push({ type: 'actions', elements: buttons });
  return messages;
}

/** Posts what a card could not hold. What is already in the thread is not posted again. */
export async function postOverflows(
  workspace: Workspace,
  place: InThread,
  overflows: Overflow[],
): Promise<void> {
  for (const { title, whole, rest } of overflows) {
    const text = asTextFile(whole);
    const digest = sha256(title + text).slice(0, 12);
    const key = `${place.key}:${digest}`;
    if (sizeOf(rest) > MOST_IN_MESSAGES) {
      const filename = `${title.toLowerCase().match(/\w+/g)?.join('-')}.txt`;
      const file = { filename, title: `${title}, in full (${digest})`, read: async () => Buffer.from(text) };
      await uploadOnce(workspace, { ...place, key }, file);
      continue;
    }
    const pages = paginate(rest, PAGE_BUDGET);
    for (const [index, page] of pages.entries()) {
      const label = `${title}, continued${pages.length > 1 ? ` (${index + 1} of ${pages.length})` : ''}`;
      const message = { text: label, blocks: [smallPrint(plain(label)), ...richText(page)] };
      // A card's budgets change as it gains sections, and a text that is cut earlier has more to post.
      await postOnce(workspace, { ...place, key: `${key}:${sizeOf(rest)}:${index}` }, message);
    }
  }
}

export async function postAttachments(
  workspace: Workspace,
  place: InThread,
  view: ReviewView,
): Promise<void> {
  for (const { filename, bytes } of view.attachments) {
    if (!bytes?.size) continue;
    const name = oneLine(filename, 200).replace(/[/\\<>&]/g, '_') || 'attachment';
    const title = `${name} (${bytes.sha256.slice(0, 8)})`;
    const read = async (): Promise<Uint8Array> => {
      const stored = await workspace.desk.attachment(view.id, bytes.sha256);
      if (stored) return stored;
      throw permanentFault(`The attachment ${name} is not in the store.`);
    };
    // Keyed by the thread, so that a later round does not upload an unchanged file again.
    const key = `${place.channel}:${place.thread}:${sha256(name + bytes.sha256)}`;
    await uploadOnce(workspace, { ...place, key }, { filename: name, title, read });
  }
}
