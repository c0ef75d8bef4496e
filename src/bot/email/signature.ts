import { isCourtesy } from '../../present/phrases/approval.ts';
import { boilerplateLength } from './boilerplate.ts';
import { businessCard, isSlogan, mayBeSignatureLine, startsWithName } from './business-card.ts';
import {
  isOwnName,
  isProperName,
  isSignatureLine,
  isSignedName,
  wordsOf,
  type Sender,
} from './signature-line.ts';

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
      const slogan: boolean = signing && card.from >= 0 && at > card.from + 1 && isSlogan(line);
      const shown = withoutNames(line, sender);
      const signs: boolean =
        nickname || named || onCard || company || slogan || (signing && isSignatureLine(line, sender));
      const signsOff = kept.some(Boolean) && isCourtesy(shown);
      if (!signs) kept.push(shown);
      signing = signs || signsOff;
    }
  }
  return kept.join('\n').trim();
}
