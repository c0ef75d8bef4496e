import { isAgreement, isCourtesy } from '../../present/phrases/approval.ts';
import { mayRefuse } from '../../present/phrases/refusal.ts';
import { boilerplateLength, soundsLegal } from './boilerplate.ts';
import { mayBeSignatureLine, startsWithName } from './business-card.ts';
import {
  hasContactDetail,
  isSignatureLine,
  isSignedName,
  readsLikeRemark,
  wordsOf,
  type Sender,
} from './signature-line.ts';
import { ABOUT_THE_DRAFT } from './signature-words.ts';

/** Where no signature stands above it, a shorter legal text may be a remark. */
const SHORTEST_FOOTER = 150;
const LONGEST_LINE = 200;

/**
 * What was typed below the last line of a mail that one of our links composed. The mail program puts the signature
 * there, so from its first line on only what seems to be about the draft is kept, however unfamiliar the rest is.
 */
export function typedBelowComposed(lines: string[], sender: Sender): string[] {
  const paragraphs = lines
    .join('\n')
    .trim()
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.split('\n'));
  const isName = (line: string): boolean =>
    line.length <= LONGEST_LINE && (startsWithName(line, sender) || isSignedName(line, sender));
  const isStock = (line: string): boolean => boilerplateLength([line], 0) > 0;
  const isKnown = (line: string): boolean =>
    isStock(line) || (line.length <= LONGEST_LINE && isSignatureLine(line, sender));
  let signing = false;

  return paragraphs.flatMap((paragraph, at) => {
    const text = paragraph.join(' ');
    const isFooter = soundsLegal(text) && (signing || text.length > SHORTEST_FOOTER);
    // A footer may use any word, so only what follows its last full stop is read.
    const read = isFooter
      ? paragraph.slice(paragraph.findLastIndex((line) => line.endsWith('.')) + 1)
      : paragraph;
    // A signature may start with a company, or with a name that the sender's address does not give.
    const isCard = paragraph.slice(1).some((line) => hasContactDetail(line) || isKnown(line));
    const startsCard = (line: string): boolean =>
      isCard &&
      mayBeSignatureLine(line) &&
      (isKnown(line) || (wordsOf(line).length > 1 && !paragraph.some(isName)));
    // Some mail programs put the cursor below the signature.
    const isPostscript = at === paragraphs.length - 1 && paragraph.length === 1;

    return read.filter((line) => {
      signing ||= isName(line) || isStock(line) || startsCard(line);
      if (isCourtesy(line) && !isAgreement(line)) return false;
      if (!signing) return true;
      const doubtful = isPostscript
        ? readsLikeRemark(line) || /\b(?:I|me|it)\b/.test(line)
        : ABOUT_THE_DRAFT.test(line);
      return (doubtful || mayRefuse(line)) && !isKnown(line);
    });
  });
}
