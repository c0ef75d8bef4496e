import { LAST_LINE } from '../../channels/email/reply-links.ts';
import { isCourtesy } from '../../present/phrases/approval.ts';
import { typedBelowComposed } from './composed-mail.ts';
import type { Sender } from './signature-line.ts';
import { withoutSignature } from './signature.ts';
import { unquote } from './unquote.ts';

/** What a reply can be compared with. */
export interface Earlier {
  /** The plain text of the mails that it may quote. */
  sent: string[];
  /** The sender's earlier replies, as they were kept. */
  said?: string | undefined;
}

export interface TypedText {
  text: string;
  /** Words were typed into the quote. `text` holds them under a label. */
  changedQuote: boolean;
  /** Lines of the review that are missing from the quote. */
  deleted: string[];
}

const COMPOSED_END = new RegExp(LAST_LINE.replace(/[().]/g, '\\$&').replaceAll(' ', '\\s'));

function withoutAdditions(lines: string[], sender: Sender, said = ''): string {
  const [above = '', ...below] = lines.join('\n').split(COMPOSED_END);
  if (below.length === 0) return withoutSignature(lines, sender);
  // Some phones write a link's line breaks as markup.
  const linesOf = (text: string): string[] => text.split(/\n|<br>/i).map((line) => line.trim());
  // A line that comes again below the end of a composed mail is the signature, so a second tap always counts.
  const known = new Set(said.split('\n'));
  const added = typedBelowComposed(linesOf(below.join('\n')), sender).filter((line) => !known.has(line));
  return [withoutSignature(linesOf(above), sender), ...added].join('\n').trim();
}

/**
 * All that the sender typed in a reply, wherever they typed it. In doubt a line is kept: a stray signature
 * only leaves the review open, while a lost condition would approve it.
 */
export function typedText(body: string, sender: Sender, { sent, said }: Earlier): TypedText {
  const { passages, deleted } = unquote(body, sent);
  const typed = passages
    .map(({ lines, inQuote }) => ({ inQuote, text: withoutAdditions(lines, sender, said) }))
    .filter(({ inQuote, text }) => !(inQuote && isCourtesy(text)));
  const text = typed
    // The label also stops these words from deciding: they may be the draft's own, mangled in transit.
    .map(({ inQuote, text }) => (inQuote ? `In the quoted text: ${text.replace(/^\| /gm, '')}` : text))
    .join('\n\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  return { text, changedQuote: typed.some(({ inQuote }) => inQuote), deleted };
}
