import { LAST_LINE } from '../../channels/email/reply-links.ts';
import { isAgreement, isCourtesy } from '../../present/phrases/approval.ts';
import type { Sender } from './signature-line.ts';
import { withoutSignature } from './signature.ts';

/** In a comment, this heads the lines that held a composed approval back. */
export const BELOW_LAST_LINE = 'Below the last line, where a signature goes:';

const COMPOSED_END = new RegExp(LAST_LINE.replace(/[().]/g, '\\$&').replaceAll(' ', '\\s'));

/** Some phones write a link's line breaks as markup. */
const linesOf = (text: string): string[] => text.split(/\n|<br>/i).map((line) => line.trim());

/**
 * Splits a mail that one of our links composed at its last line, and removes what is plainly a signature. Any other
 * mail is all `above`.
 * @param said The sender's earlier comments. A line that has held an approval back once, and comes again after they
 * were asked about it, is their signature. So an unusual one costs a second tap and no more.
 */
export function splitComposed(
  lines: string[],
  sender: Sender,
  said: string[],
): { above: string; below: string[] } {
  const [start = '', ...rest] = lines.join('\n').split(COMPOSED_END);
  if (rest.length === 0) return { above: withoutSignature(lines, sender), below: [] };
  const known = new Set(said.flatMap((comment) => linesOf(comment.split(BELOW_LAST_LINE)[1] ?? '')));
  // A short name passes for a signature only below other words, so the last line stands in for those.
  const [, ...unsigned] = linesOf(withoutSignature([LAST_LINE, ...linesOf(rest.join('\n'))], sender));
  return {
    above: withoutSignature(linesOf(start), sender),
    below: unsigned.filter((line) => !known.has(line) && (!isCourtesy(line) || isAgreement(line))),
  };
}
