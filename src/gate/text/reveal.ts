import { clip } from './format.ts';

const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]/gu;

// Emoji, and scripts such as Persian and Hindi, need joiners and selectors to be spelt at all.
const EMOJI = String.raw`\p{Extended_Pictographic}[\ufe0e\ufe0f\p{Emoji_Modifier}]?`;
const JOINING_LETTER = String.raw`[\p{scx=Arabic}\p{scx=Devanagari}\p{scx=Bengali}\p{scx=Malayalam}\p{scx=Sinhala}\p{scx=Kannada}\p{scx=Telugu}\p{scx=Tamil}\p{scx=Gujarati}\p{scx=Gurmukhi}]`;
const ORDINARY = [
  String.raw`\r\n|[\n\t]+`,
  String.raw`\u{1f3f4}[\u{e0061}-\u{e007a}]{5}\u{e007f}`,
  String.raw`${EMOJI}(?:\u200d${EMOJI})*`,
  String.raw`[#*0-9]\ufe0f\u20e3`,
  String.raw`(?<=${JOINING_LETTER})[\u200c\u200d](?=${JOINING_LETTER})`,
].join('|');
/** A quick test that passes most text: anything but Latin, Greek and Cyrillic letters, common punctuation and the brackets of a spelling. */
const MAY_HIDE = /[^\n\t -~\u00ae-\u02ff\u0370-\u052f\u2010-\u2027\u2030-\u205e\u20ac⟦⟧]/;
const ORDINARY_OR_HIDDEN = new RegExp(`(${ORDINARY})|${HIDDEN.source}`, 'gu');

/**
 * Text as a reviewer, a log or a terminal should get it: each invisible, control or direction-changing
 * character is spelt out, as `⟦U+202E⟧`. For display only.
 */
export function revealHidden(text: string): string {
  if (!MAY_HIDE.test(text)) return text;
  return text.replace(ORDINARY_OR_HIDDEN, (found, ordinary: string | undefined) => ordinary ?? spell(found));
}

/** There are some 4,300 hidden characters. */
const spellings = new Map<string, string>();

function spell(hidden: string): string {
  let spelt = spellings.get(hidden);
  if (!spelt) {
    spelt = `⟦U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟧`;
    spellings.set(hidden, spelt);
  }
  return spelt;
}

/** Matches each character that `revealHidden` spelt out, and captures its code point in hex. */
export const REVEALED = /⟦U\+([0-9A-F]{4,6})⟧/g;

/** A name, label or title of anyone's choosing, as one line with nothing hidden. */
export function oneLine(text: string, max: number): string {
  return clip(revealHidden(text).replace(/\s+/g, ' ').trim(), max);
}
