import { isCourtesy } from '../../present/phrases/approval.ts';
import type { Sender } from './signature-line.ts';
import { withoutSignature } from './signature.ts';
import { unquote } from './unquote.ts';

/**
 * All that the sender typed in a reply, wherever they typed it. In doubt a line is kept: a stray signature
 * only leaves the review open, while a lost condition would approve it.
 * @param sent The plain text of the mails that this may quote.
 */
export function typedText(body: string, sender: Sender, sent?: string): string {
  return unquote(body, sent)
    .map(({ lines, inQuote }) => {
      const text = withoutSignature(lines, sender);
      // The label also stops these words from approving: they may be the draft's own, mangled in transit.
      if (inQuote) return isCourtesy(text) ? '' : `In the quoted text:\n${text}`;
      return text;
    })
    .join('\n\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
