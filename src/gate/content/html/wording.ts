import { deriveSplices } from '../feedback/derive.ts';
import { linesOf, type Line, type Origin } from './lines.ts';
import { pairLines } from './pair-lines.ts';
import { piecesOf, type Piece } from './pieces.ts';
import { tokensOf } from './tokens.ts';

interface Patch {
  start: number;
  end: number;
  source: string;
}

/** The words of an HTML body without its markup: a line for each line, and a blank one between paragraphs. */
export function wordingOf(html: string): string {
  return linesOf(piecesOf(html))
    .map(({ gap, text }) => gap + text)
    .join('');
}

/**
 * Rewrites the words of an HTML body. Tags and untouched text keep their bytes, and a new line adds a `<br>`.
 * Returns `undefined` when the markup is too broken to hold the change.
 */
export function reword(html: string, wording: string): string | undefined {
  const pieces = piecesOf(html);
  const lines = linesOf(pieces);
  const typed = typedLines(wording);
  const pairs = pairLines(
    lines,
    typed.map(({ text }) => text),
  );
  const kept = new Map(pairs.map((index, at) => [index, typed[at]?.text ?? '']));
  const patches = [
    ...lines.flatMap((line, index) => patchLine(line, kept.get(index) ?? '')),
    ...addLines(lines, typed, pairs),
  ].toSorted(bySpan);

  let edited = '';
  let end = 0;
  for (const patch of [...patches, ...escapeLoose(html, pieces, patches)].toSorted(bySpan)) {
    edited += html.slice(end, Math.max(end, patch.start)) + patch.source;
    end = Math.max(end, patch.end);
  }
  edited += html.slice(end);

  const words = (text: string): string => text.replace(/\s+/g, '');
  return markupOf(edited) === markupOf(html) && words(wordingOf(edited)) === words(wording)
    ? edited
    : undefined;
}

const bySpan = (a: Patch, b: Patch): number => a.start - b.start || a.end - b.end;

const escape = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function markupOf(html: string): string {
  return tokensOf(html)
    .filter((token) => token.kind !== 'text' && token.kind !== 'entity')
    .map(({ start, end }) => html.slice(start, end))
    .filter((source) => source !== '<br>')
    .join('');
}

function typedLines(wording: string): { text: string; breaks: string }[] {
  const all = wording.split('\n').map((line) => line.replace(/\s+/g, ' ').trim());
  return all.flatMap((text, index) =>
    text === '' ? [] : { text, breaks: all[index - 1] === '' ? '<br><br>' : '<br>' },
  );
}

function patchLine(line: Line, text: string): Patch[] {
  const { origins } = line;
  return deriveSplices(line.text, text)
    .flatMap(wordByWord)
    .flatMap(({ at, was, now }): Patch[] => {
      if (was === '') {
        const place = placeBetween(line, at);
        return [{ start: place, end: place, source: escape(now) }];
      }
      const first = Math.max(was.search(/\S/), 0);
      return origins
        .slice(at, at + was.length)
        .map(({ start, end }, index) => ({ start, end, source: index === first ? escape(now) : '' }));
    });
}

/** Splits a change with an equal number of words into one per word, so that each stays inside its own tags. */
function wordByWord(splice: { at: number; was: string; now: string }): (typeof splice)[] {
  const [before, after] = [splice.was.split(' '), splice.now.split(' ')];
  if (before.length !== after.length) return [splice];
  let next = splice.at;
  return before.flatMap((was, index) => {
    const at = next;
    next += was.length + 1;
    return was === after[index] ? [] : { at, was, now: after[index] ?? '' };
  });
}

/** Words typed beside a link or a bold word go outside it, unless it is the whole line, as a button is. */
function placeBetween({ origins, hidden }: Line, at: number): number {
  const [before, after] = [origins[at - 1], origins[at]];
  if (before && after) return before.piece.depth <= after.piece.depth ? before.end : after.start;
  const { piece, start, end } = (before ?? after) as Origin;
  const stepsOut = !hidden && origins.some((other) => other.piece.depth < piece.depth);
  if (before) return stepsOut && end === piece.end ? piece.outer.end : end;
  return stepsOut && start === piece.start ? piece.outer.start : start;
}

/** A new line follows the line before it, or leads the next when that one is hidden or there is none. */
function addLines(
  lines: Line[],
  typed: ReturnType<typeof typedLines>,
  pairs: (number | undefined)[],
): Patch[] {
  const patches: Patch[] = [];
  let previous: Line | undefined;
  let leading = '';
  const insert = (place: number, source: string): void =>
    void patches.push({ start: place, end: place, source });

  for (const [at, { text, breaks }] of typed.entries()) {
    const line = lines[pairs[at] ?? -1];
    if (line && leading) insert((line.origins[0] as Origin).piece.outer.start, leading);
    if (line) [previous, leading] = [line, ''];
    else if (previous && !previous.hidden) insert(endOf(previous), breaks + escape(text));
    else leading += escape(text) + (typed[at + 1]?.breaks ?? '');
  }
  const last = previous ?? lines.at(-1);
  if (leading && last) insert(endOf(last), `<br>${leading}`);
  return patches;
}

function endOf({ origins }: Line): number {
  return (origins.at(-1) as Origin).piece.outer.end;
}

/** A bare `<` or `&` just before a change could start a tag or an entity with the new text, so it is escaped. */
function escapeLoose(html: string, pieces: readonly Piece[], patches: Patch[]): Patch[] {
  const loose = pieces.flatMap((piece): Patch[] => {
    if (piece.kind === 'entity' && html[piece.end - 1] !== ';')
      return [{ start: piece.start, end: piece.end, source: `${html.slice(piece.start, piece.end)};` }];
    if (piece.kind !== 'text') return [];
    return Array.from(piece.text.matchAll(/[<&]/g), ({ 0: found, index }) => ({
      start: piece.start + index,
      end: piece.start + index + 1,
      source: escape(found),
    }));
  });
  const tail = /[\w#/]*/y;
  let next = 0;
  return loose.filter(({ start, end }) => {
    while ((patches[next]?.end ?? Infinity) <= start) next++;
    const change = patches[next]?.start ?? Infinity;
    tail.lastIndex = end;
    return change >= end && change <= end + (tail.exec(html)?.[0].length ?? 0);
  });
}
