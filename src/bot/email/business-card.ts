import {
  hasContactDetail,
  isOwnName,
  isSignatureLine,
  readsLikeRemark,
  wordsOf,
  type Sender,
} from './signature-line.ts';
import { CONTACT_LABEL, ICON, JOINING_WORD, oneOf, ROLE } from './signature-words.ts';

const SLOGAN =
  /^(?:(?:building|making|helping|delivering|creating|connecting|empowering|powering|driving|bringing|shaping|transforming|serving|inspiring|enabling|proudly|award-winning|your (?:trusted )?partner)\b.{5,60}|(?:\S+ ){2,8}since (?:18|19|20)\d\d\.?)$/i;
/** Words of "Making some changes now" that no slogan needs. */
const IN_PROGRESS = oneOf(
  'it this that these now today would could might some few new changes? edits? notes? comments? my i',
);

export const startsWithName = (line: string, sender: Sender): boolean =>
  isOwnName(line.split(/[|,•·(]| [-–—] /)[0] ?? '', sender);

/**
 * The lines from the sender's full name to their last contact detail. The mail program inserts them as one block, and
 * people type above or below it, so inside it an unfamiliar title or company is taken for what it looks like.
 */
export function businessCard(lines: string[], sender: Sender): { from: number; to: number } {
  const isShort = (line: string): boolean => line.length <= 200;
  const from = lines.findLastIndex(
    (line) =>
      isShort(line) && wordsOf(line).length > 1 && !line.includes('@') && startsWithName(line, sender),
  );
  const card = from < 0 ? [] : lines.slice(from, from + 16);
  const last = card.findLastIndex(
    (line) => isShort(line) && hasContactDetail(line) && isSignatureLine(line, sender),
  );
  return { from, to: from + last };
}

/** Whether a line of unknown words is set like a title, a company or an address, and not like a sentence. */
export function mayBeSignatureLine(line: string): boolean {
  const text = line.replace(/<[^\s<>]*>|[®™©]/g, '').replace(ICON, '');
  const words = wordsOf(text);
  const isName = (word: string): boolean =>
    !/^\p{Ll}+$/u.test(word) || JOINING_WORD.test(word) || CONTACT_LABEL.test(word);
  const isTitle = words.length <= 6 && ROLE.test(words[0] ?? '');
  return (
    (isTitle || words.every(isName)) &&
    !/\p{sc=Hiragana}|[。，]|\p{Extended_Pictographic}/u.test(text) &&
    !readsLikeRemark(text)
  );
}

export const isSlogan = (line: string): boolean =>
  SLOGAN.test(line.replace(/^[*_"“]+|[*_"”]+$/g, '')) &&
  !readsLikeRemark(line) &&
  !wordsOf(line).some((word) => IN_PROGRESS.test(word));
