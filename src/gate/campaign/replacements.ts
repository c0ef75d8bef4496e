import { leaves } from '../content/content.ts';
import { deriveSplices } from '../content/feedback/derive.ts';
import { isHtmlPath, sameBody } from '../content/html/bodies.ts';
import { NOTATION } from '../content/html/notation.ts';
import { reword, wordingOf } from '../content/html/wording.ts';
import type { Json } from '../content/json.ts';
import { isWithin, replaceAt, valueAt } from '../content/pointer.ts';

/** Whole words that a reviewer changed in one field. */
export interface Replacement {
  path: string;
  was: string;
  now: string;
}

interface Span {
  start: number;
  end: number;
}

export const MAX_REPLACEMENTS = 20;
const MAX_WIDENINGS = 6;
/** Scripts that are written without spaces, in which any character may start a word. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const LETTER = String.raw`(?:(?![${UNSPACED}])[\p{L}\p{N}\p{M}_])`;
/** A word with what belongs to it, such as `40%`, `$1,200.50` or an address. Or else any one character. */
export const WORD = new RegExp(
  String.raw`\p{Sc}?${LETTER}+(?:(?:[@./+-]|:\/\/|[,:](?=\d))${LETTER}+)*%?|\S`,
  'gu',
);

/** In an HTML body's wording, a link's target is one word, so a fix of the prose never reaches into it. */
const WORD_OR_NOTATION = new RegExp(`${NOTATION}|${WORD.source}`, 'gu');
const EXACT = { exact: true };

const wordsOf = (text: string, path: string): string => (isHtmlPath(path) ? wordingOf(text, EXACT) : text);

function spansOf(text: string): Span[] {
  return Array.from(text.matchAll(WORD_OR_NOTATION), ({ 0: word, index }) => ({
    start: index,
    end: index + word.length,
  }));
}

/** Finds where a phrase stands in a text as whole words. */
function phraseFinder(text: string): (phrase: string) => number[] {
  const inside = new Uint8Array(text.length + 1);
  for (const { start, end } of spansOf(text)) inside.fill(1, start + 1, end);
  return (phrase) => {
    const places: number[] = [];
    for (let at = text.indexOf(phrase); at >= 0 && phrase !== '';) {
      const isWhole = !inside[at] && !inside[at + phrase.length];
      if (isWhole) places.push(at);
      at = text.indexOf(phrase, at + (isWhole ? phrase.length : 1));
    }
    return places;
  };
}

/** What an edit replaced, in words that can be looked for in other drafts. */
export function replacementsIn(before: Json, after: Json): Replacement[] {
  const found = leaves(before).flatMap(({ path, value }) => {
    const edited = valueAt(after, path);
    if (typeof value !== 'string' || typeof edited !== 'string' || value === edited) return [];
    return phrasesChanged(wordsOf(value, path), wordsOf(edited, path)).map((phrase) => ({ path, ...phrase }));
  });
  const kept = found.slice(0, 10 * MAX_REPLACEMENTS);
  const same = (a: Replacement, b: Replacement): boolean =>
    a.was === b.was && a.now === b.now && sameBody(a.path, b.path);
  return kept
    .filter((one, index) => kept.findIndex((other) => same(one, other)) === index)
    .slice(0, MAX_REPLACEMENTS);
}

/** A phrase is widened with its neighbouring words until it matches nothing that the reviewer left alone, so "a" never means every "a". */
function phrasesChanged(before: string, after: string): Omit<Replacement, 'path'>[] {
  const splices = deriveSplices(before, after);
  const words = spansOf(before);
  const find = phraseFinder(before);
  const touching = ({ start, end }: Span): typeof splices =>
    splices.filter(({ at, was }) => at <= end && at + was.length >= start);
  let covered = -1;

  return splices.slice(0, MAX_REPLACEMENTS).flatMap(({ at, was, now }) => {
    if (at <= covered) return [];
    let span = { start: at, end: at + was.length };
    const takeIn = (other: Span | undefined): void => {
      if (other) span = { start: Math.min(span.start, other.start), end: Math.max(span.end, other.end) };
    };
    const takeNeighbour = (left: boolean): void =>
      takeIn(
        left ? words.findLast(({ end }) => end <= span.start) : words.find(({ start }) => start >= span.end),
      );
    // Added or removed words are placed by what stands on both sides of them.
    if (was.trim() === '' || now.trim() === '') for (const left of [true, false]) takeNeighbour(left);

    for (let step = 0; ; step++) {
      for (let size = -1; size !== span.end - span.start;) {
        size = span.end - span.start;
        for (const other of touching(span)) takeIn({ start: other.at, end: other.at + other.was.length });
        for (const edge of [span.start, span.end])
          takeIn(words.find(({ start, end }) => start < edge && edge < end));
      }
      const { length } = before.slice(span.start, span.end);
      const places = find(before.slice(span.start, span.end));
      const isExact = places.every((start) => touching({ start, end: start + length }).length > 0);
      if (isExact || step === MAX_WIDENINGS) break;
      takeNeighbour(step % 2 === 1);
    }
    covered = span.end;
    const phrase = before.slice(span.start, span.end);
    const changed = touching(span).reduceRight(
      (text, one) =>
        text.slice(0, one.at - span.start) + one.now + text.slice(one.at - span.start + one.was.length),
      phrase,
    );
    return phrase === '' ? [] : { was: phrase, now: changed };
  });
}

/** The content with each replacement made in its field, and in that field's text or HTML twin. Locked fields stay. */
export function replaceIn(content: Json, replacements: Replacement[], locked: readonly string[]): Json {
  return leaves(content).reduce((edited, { path, value }) => {
    const own = replacements.filter((one) => sameBody(one.path, path));
    if (typeof value !== 'string' || own.length === 0 || locked.some((lock) => isWithin(path, lock)))
      return edited;
    const words = wordsOf(value, path);
    const replaced = replacePhrases(words, own);
    if (replaced === words) return edited;
    return replaceAt(edited, path, isHtmlPath(path) ? (reword(value, replaced, EXACT) ?? value) : replaced);
  }, content);
}

/** All at once, so that one replacement never feeds another. */
export function replacePhrases(text: string, replacements: Replacement[]): string {
  const find = phraseFinder(text);
  const places = replacements.flatMap(({ was, now }) => {
    // Where "call" became "quick call", a draft that says "quick call" is right already.
    const done = new Set(now.includes(was) ? find(now).map((at) => at + now.indexOf(was)) : []);
    return find(was).flatMap((at) => (done.has(at) ? [] : { at, was, now }));
  });
  let result = '';
  let end = 0;
  for (const { at, was, now } of places.toSorted((a, b) => a.at - b.at || b.was.length - a.was.length)) {
    if (at < end) continue;
    result += text.slice(end, at) + now;
    end = at + was.length;
  }
  return result + text.slice(end);
}
