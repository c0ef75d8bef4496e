import { isCourtesy } from '../../present/phrases/approval.ts';
import { splitComposed } from './composed-mail.ts';
import type { Sender } from './signature-line.ts';
import { unquote } from './unquote.ts';

/** What a reply can be compared with. */
export interface Earlier {
  /** The plain text of the mails that it may quote. */
  sent: string[];
  /** The sender's earlier replies, as they were kept. */
  said?: string[] | undefined;
}

export interface TypedText {
  text: string;
  /** Words were typed into the quote. `text` holds them under a label. */
  changedQuote: boolean;
  /** Lines of the review that are missing from the quote. */
  deleted: string[];
  /** The lines below the end of a mail that a link composed, but for the signature. `text` lacks them. */
  below: string[];
}

/**
 * All that the sender typed in a reply, wherever they typed it. In doubt a line is kept: a stray signature
 * only leaves the review open, while a lost condition would approve it.
 */
export function typedText(body: string, sender: Sender, { sent, said = [] }: Earlier): TypedText {
  const { passages, deleted } = unquote(body, sent);
  const typed = passages
    .map(({ lines, inQuote }) => {
      const { above, below } = splitComposed(lines, sender, said);
      return inQuote
        ? { inQuote, text: [above, ...below].join('\n'), below: [] }
        : { inQuote, text: above, below };
    })
    .filter(({ inQuote, text }) => !(inQuote && isCourtesy(text)));
  const text = typed
    // The label also stops these words from deciding: they may be the draft's own, mangled in transit.
    .map(({ inQuote, text }) => (inQuote ? `In the quoted text: ${text.replace(/^\| /gm, '')}` : text))
    .join('\n\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  const below = typed.flatMap((passage) => passage.below);
  return { text, changedQuote: typed.some(({ inQuote }) => inQuote), deleted, below };
}
