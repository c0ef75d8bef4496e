import { isCourtesy } from '../../present/phrases/approval.ts';
import { boilerplateLength, soundsLegal } from './boilerplate.ts';
import {
  hasContactDetail,
  isOwnName,
  isProperName,
  isSignatureLine,
  isSignedName,
  mayBeSignatureLine,
  wordsOf,
  type Sender,
} from './signature-line.ts';
import { ABOUT_THE_DRAFT } from './signature-words.ts';

/** Where no signature stands above it, a shorter legal text may be a remark. */
const SHORTEST_FOOTER = 150;

/** "Hi Sam," and "Approved, thanks! Dana" without their names. */
function withoutNames(line: string, sender: Sender): string {
  const greeted =
    /^(?:hi|hello|hey|dear|hallo|liebe?r?|bonjour|salut|hola|olá|oi|ciao|hoi|beste) ((?:[^\s,!]+ ?){1,2})(?:[,!]|$)/i.exec(
      line,
    );
  const rest =
    greeted && isProperName(wordsOf(greeted[1] ?? '')) ? line.slice(greeted[0].length).trim() : line;
  const words = rest.split(' ');
  const unsigned = [3, 2, 1]
    .filter((length) => isOwnName(words.slice(-length).join(' '), sender))
    .map((length) => words.slice(0, -length).join(' '))
    .find((start) => /(?:[.!,–—-]|thanks|thank you|cheers|regards)$/i.test(start));
  return unsigned ?? rest;
}

const startsWithName = (line: string, sender: Sender): boolean =>
  isOwnName(line.split(/[|,•·(]| [-–—] /)[0] ?? '', sender);

/**
 * The lines from the sender's full name to their last contact detail. The mail program inserts them as one block, and
 * people type above or below it, so inside it an unfamiliar title or company is taken for what it looks like.
 */
function businessCard(lines: string[], sender: Sender): { from: number; to: number } {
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

/** Removes the sender's signature and footers. Only lines recognised as such go, so a postscript is kept. */
export function withoutSignature(lines: string[], sender: Sender): string {
  const kept: string[] = [];
  const card = businessCard(lines, sender);
  let signing = false;

  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const footer = boilerplateLength(lines, at);
    if (footer > 0) {
      signing ||= line === '--';
      at += footer - 1;
    } else if (!line || line.length > 200) {
      kept.push(line);
    } else {
      const nickname = kept.some(Boolean) && isSignedName(line, sender);
      const named =
        isOwnName(line, sender) || (startsWithName(line, sender) && isSignatureLine(line, sender));
      // A Japanese signature puts the company above the name.
      const company = line.includes('会社') && isSignatureLine(line, sender);
      const onCard = at >= card.from && at < card.to && mayBeSignatureLine(line);
      const shown = withoutNames(line, sender);
      const signs: boolean =
        nickname || named || onCard || company || (signing && isSignatureLine(line, sender));
      const signsOff = kept.some(Boolean) && isCourtesy(shown);
      if (!signs) kept.push(shown);
      signing = signs || signsOff;
    }
  }
  return kept.join('\n').trim();
}

/**
 * What was typed below the last line of a mail that one of our links composed. The mail program puts the signature
 * there, so from its first line on only words about the draft are kept, however unfamiliar the rest is.
 */
export function typedBelowComposed(lines: string[], sender: Sender): string {
  const paragraphs = lines
    .join('\n')
    .split(/\n{2,}/)
    .map((paragraph) => paragraph.split('\n').filter(Boolean));
  const startsSignature = (line: string): boolean =>
    line.length <= 200 &&
    (startsWithName(line, sender) ||
      isSignedName(line, sender) ||
      isCourtesy(line) ||
      boilerplateLength([line], 0) > 0);
  let signing = false;

  const kept = paragraphs.flatMap((paragraph) => {
    const text = paragraph.join(' ');
    const isFooter = soundsLegal(text) && (signing || text.length > SHORTEST_FOOTER);
    const isCard = paragraph
      .slice(1)
      .some((line) => hasContactDetail(line) || (line.length <= 200 && isSignatureLine(line, sender)));
    // A footer may use any word, so only what follows its last full stop is read.
    const lines = isFooter
      ? paragraph.slice(paragraph.findLastIndex((line) => line.endsWith('.')) + 1)
      : paragraph;
    return lines.filter((line) => {
      signing ||= startsSignature(line) || (isCard && mayBeSignatureLine(line));
      return !signing || (ABOUT_THE_DRAFT.test(line) && !isSignatureLine(line.slice(0, 200), sender));
    });
  });
  return kept.join('\n');
}
