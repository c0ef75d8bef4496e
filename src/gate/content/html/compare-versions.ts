import { deriveSplices } from '../feedback/derive.ts';
import { INLINE, plainText, type Words } from './lines.ts';
import { inlinesOf, outlineOf } from './outline.ts';
import { piecesOf } from './pieces.ts';

/** The words of one version of a body, before and after an edit. */
export interface Version {
  before: string[];
  after: string[];
}

/** An address, a character of a script without spaces, or a word with what belongs to it, as in `$1,200.50`. */
const WORD =
  /https?:\/\/[^\s<>()[\]]*[^\s<>()[\].,;:!?]|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|\p{Sc}?(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{N}\p{M}]|[.,:](?=\d))+%?/gu;

export const wordsIn = (text: string): string[] => text.match(WORD) ?? [];
const isFigure = (word: string): boolean => /\d/.test(word) && !word.includes('://');

function withTargets({ text, inlines }: Words): string {
  let next = 0;
  return text.replaceAll(INLINE, () => {
    const inline = inlines[next++]!;
    if (inline.kind === 'image') return ' ';
    const [label, target] = [plainText(inline.label), inline.target.replace(/^(?:mailto|tel):/i, '')];
    return ` ${label} ${label === target ? '' : target} `;
  });
}

/** The words that an HTML body shows every reader, with each link's target after its label. */
export function shownWords(html: string): string[] {
  return outlineOf(html).lines.flatMap((line) => (line.hidden ? [] : wordsIn(withTargets(line))));
}

function counter(words: string[]): (word: string) => number {
  const counts = new Map<string, number>();
  for (const word of words) counts.set(word.toLowerCase(), (counts.get(word.toLowerCase()) ?? 0) + 1);
  return (word) => counts.get(word.toLowerCase()) ?? 0;
}

/** How many words one text has that the other lacks, and the other way round. */
export function distance(one: string[], other: string[]): number {
  const [inOne, inOther] = [counter(one), counter(other)];
  const words = new Set([...one, ...other].map((word) => word.toLowerCase()));
  return [...words].reduce((sum, word) => sum + Math.abs(inOne(word) - inOther(word)), 0);
}

/** What the edit of `one` changed and that of `other` did not. Words that only `one` ever had may change freely. */
export function notFollowed(one: Version, other: Version): { kept: string[]; lacking: string[] } {
  const [had, has] = [counter(one.before), counter(one.after)];
  const [otherHad, otherHas] = [counter(other.before), counter(other.after)];
  const changes = deriveSplices(one.before.join(' '), one.after.join(' '));
  const ownOnly = changes.filter(({ was }) => was.trim() !== '' && !wordsIn(was).some(otherHad));
  const free = counter(ownOnly.flatMap(({ now }) => wordsIn(now)));
  const isKept = (word: string): boolean =>
    has(word) < had(word) &&
    otherHas(word) > has(word) &&
    (has(word) === 0 || otherHas(word) - has(word) > Math.abs(otherHad(word) - had(word)));
  const isUnmatched = (word: string): boolean =>
    has(word) - free(word) > had(word) &&
    otherHas(word) < has(word) &&
    otherHas(word) <= otherHad(word) &&
    otherHas(word) <= had(word);
  return {
    kept: [...new Set(one.before)].filter(isKept),
    lacking: [...new Set(one.after)].filter(isUnmatched),
  };
}

/** Whether two versions gave the same figures in the same order, and no longer do. */
export function figuresPart(one: Version, other: Version): boolean {
  const figures = (words: string[]): string => words.filter(isFigure).join(' ');
  return figures(one.before) === figures(other.before) && figures(one.after) !== figures(other.after);
}

/** Figures, names and addresses that an edit replaced in the body, and that stay where only some recipients look. */
export function leftBehind(before: string, after: string): { word: string; place: string }[] {
  const places = sidePlaces(after);
  if (places.length === 0) return [];
  const [was, now] = [shownWords(before), shownWords(after)];
  const [had, has] = [counter(was), counter(now)];
  const hasNewFigure = now.some((word) => isFigure(word) && has(word) > had(word));
  const isReplaced = (word: string): boolean =>
    has(word) < had(word) &&
    (has(word) === 0 ? /\d|:\/\/|^\p{Lu}../u.test(word) : isFigure(word) && hasNewFigure);
  const replaced = new Set(was.filter(isReplaced));
  if (replaced.size === 0) return [];
  const untouched = new Set(sidePlaces(before).map(({ text }) => text));
  return places.flatMap(({ place, text }) => {
    const word = wordsIn(text).find((one) => replaced.has(one) && (has(one) === 0 || untouched.has(text)));
    return word ? { word, place } : [];
  });
}

const PLACES = {
  preheader: 'the preheader',
  'Outlook only': 'what only Outlook shows',
  'page title': 'the page title',
  tooltip: 'a tooltip',
};

function sidePlaces(html: string): { place: string; text: string }[] {
  const { lines, asides } = outlineOf(html);
  const images = inlinesOf([...lines, ...asides.map(({ words }) => words)]).filter(
    (one) => one.kind === 'image',
  );
  return [
    ...asides.map(({ marker, words }) => ({ place: PLACES[marker], text: withTargets(words) })),
    ...images.map(({ alt }) => ({ place: 'an image’s description, and perhaps the image', text: alt })),
    ...lines.flatMap((line) => (line.hidden ? { place: 'hidden text', text: withTargets(line) } : [])),
    ...piecesOf(html).flatMap((piece) =>
      piece.kind === 'extra' ? { place: 'another part of the source', text: piece.text } : [],
    ),
  ];
}
