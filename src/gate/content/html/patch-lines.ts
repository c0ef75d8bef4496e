import { INLINE, linksOf, plainText } from './lines.ts';
import type { Inline, Link, LinkWords, Run, Words } from './lines.ts';
import { matchLinks } from './match-links.ts';
import { quoted, WordingError, write, type TypedLine } from './notation.ts';
import type { Outline } from './outline.ts';
import { patchText } from './patch-text.ts';
import {
  attributeSource,
  escapeText,
  insert,
  replace,
  setAttribute,
  type Patch,
  type Source,
} from './patches.ts';
import type { Anchor } from './pieces.ts';

type TypedInline = Words['inlines'][number];
export const NO_WORDS: TypedLine = { text: '', inlines: [], marker: undefined, followsBlank: false };

function placesIn(text: string): number[] {
  const places: number[] = [];
  for (let at = text.indexOf(INLINE); at >= 0; at = text.indexOf(INLINE, at + 1)) places.push(at);
  return places;
}

/**
 * The patches that turn `lines` into `typed`, where `pairs` gives each typed line's old one.
 * A link stays where it is if it can, and otherwise moves with all of its markup.
 */
export function patchLines(
  lines: Run[],
  typed: TypedLine[],
  pairs: (number | undefined)[],
  tooltips: Outline['tooltipCopies'] = new Map(),
): Patch[] {
  const oldLinks = lines.flatMap((one, line) => linksOf(one).map((link) => ({ link, line })));
  const newLinks = typed.flatMap((one, at) => linksOf(one).map((link) => ({ link, line: pairs[at] })));
  const oldOf = new Map<TypedInline, Inline>(matchLinks(oldLinks, newLinks));
  const staying = new Set<Inline>();
  const targets = new Map<Anchor, string>();
  const patches: Patch[][] = [];

  /** The source for typed text, with the next of `inlines` for each link in it. */
  function sourceOf(text: string, inlines: Iterator<TypedInline, undefined>): Source[] {
    return text
      .split(INLINE)
      .flatMap((part, index) => [...(index > 0 ? placed(inlines.next().value!) : []), escapeText(part)]);
  }

  function placed(inline: TypedInline): Source[] {
    if (inline.kind === 'image')
      throw new WordingError(
        `An image cannot be added or moved here. Put “[image: ${inline.alt}]” back where it was, or request changes.`,
      );
    const old = oldOf.get(inline) as Link | undefined;
    if (old && !old.movable)
      throw new WordingError(
        `The link ${quoted(old.label)} cannot be moved. Put it back, or request changes.`,
      );
    if (old) return [old.anchor];
    const label = sourceOf(inline.label.text, inline.label.inlines.values());
    return inline.target === '' ? label : [`<a ${attributeSource('href', inline.target)}>`, ...label, '</a>'];
  }

  function followTooltips(old: Inline, was: string, now: string): void {
    if (was !== now)
      patches.push((tooltips.get(old) ?? []).map(({ span, name }) => setAttribute(span, name, now)));
  }

  /** Images keep their order. When some are gone, the others are known by their descriptions. */
  function matchImages(run: Run, words: Words): void {
    const old = run.inlines.filter((one) => one.kind === 'image');
    const now = words.inlines.filter((one) => one.kind === 'image');
    let next = 0;
    for (const image of now) {
      if (old.length !== now.length) while (next < old.length && old[next]?.alt !== image.alt) next++;
      const match = old[next++];
      if (!match) return;
      oldOf.set(image, match);
      if (match.alt !== image.alt) patches.push([setAttribute(match.element.altSpan, 'alt', image.alt)]);
      followTooltips(match, match.alt, image.alt);
    }
  }

  /** Pairs of an old and a typed inline's index. The text between two pairs is edited by itself. */
  function fixedPoints(run: Run, words: Words): [old: number, now: number][] {
    const fits = (old: Inline, index: number): boolean => {
      const now = words.inlines[index];
      return !!now && (oldOf.get(now) === old || (old.kind === 'link' && old.movable && now.kind === 'link'));
    };
    if (run.inlines.length === words.inlines.length && run.inlines.every(fits))
      return run.inlines.map((_old, index) => [index, index]);
    const indexes = new Map(run.inlines.map((old, index) => [old, index]));
    let last = -1;
    return words.inlines.flatMap((now, index): [number, number][] => {
      const old = indexes.get(oldOf.get(now)!) ?? -1;
      return old > last ? [[(last = old), index]] : [];
    });
  }

  function patchRun(run: Run, words: Words): void {
    if (run.text === words.text && run.inlines.length + words.inlines.length === 0) return;
    matchImages(run, words);
    const [oldPlaces, newPlaces] = [placesIn(run.text), placesIn(words.text)];
    let [lastOld, lastNew, lastStays] = [-1, -1, true];
    for (const [old, now] of [...fixedPoints(run, words), [oldPlaces.length, newPlaces.length] as const]) {
      const [was, inline] = [run.inlines[old], words.inlines[now]];
      const stays = !inline || oldOf.get(inline) === was;
      const [from, to] = [(oldPlaces[lastOld] ?? -1) + 1, oldPlaces[old] ?? run.text.length];
      const text = words.text.slice((newPlaces[lastNew] ?? -1) + 1, newPlaces[now]);
      if (text !== run.text.slice(from, to) || text.includes(INLINE) || !stays || !lastStays) {
        const units = run.origins
          .slice(from, to)
          .map((origin, index) => ({ origin, unit: run.text[from + index] }))
          .filter(({ origin, unit }) => unit !== INLINE && origin.end > origin.start);
        const stretch = {
          text: units.map(({ unit }) => unit).join(''),
          origins: units.map(({ origin }) => origin),
          before: run.origins[from - 1],
          after: run.origins[to],
        };
        const added = words.inlines.slice(lastNew + 1, now).values();
        patches.push(patchText(run, stretch, text, (piece) => sourceOf(piece, added)));
      }
      if (was && stays) staying.add(was);
      else if (inline) patches.push([insert(run.origins[to]!.start, ...placed(inline))]);
      [lastOld, lastNew, lastStays] = [old, now, stays];
    }
    for (const old of run.inlines.filter((one) => !staying.has(one))) {
      if (old.kind === 'image') patches.push([{ ...replace(old.element), cut: true }]);
      else if (old.movable) patches.push([{ ...replace(old.anchor), cut: true }]);
      else patchRun(old.label, NO_WORDS);
    }
  }

  function patchLink(old: Link, { label, target }: LinkWords): void {
    if ((targets.get(old.anchor) ?? target) !== target)
      throw new WordingError(
        `${quoted(label)} is part of one link with the line above it. Give both the same target.`,
      );
    targets.set(old.anchor, target);
    if (write(old.label) !== write(label)) patchRun(old.label, label);
    followTooltips(old, plainText(old.label, true), plainText(label, true));
  }

  /** A new line follows the line before it, or leads the next when that one is hidden or there is none. */
  function addLines(): void {
    const breaks = (line?: TypedLine): string => (!line ? '' : line.followsBlank ? '<br><br>' : '<br>');
    const endOf = ({ origins }: Run): number => origins.at(-1)!.piece.outer.end;
    let previous: Run | undefined;
    let leading: Source[] = [];
    for (const [at, words] of typed.entries()) {
      const line = lines[pairs[at] ?? -1];
      const source = line ? [] : sourceOf(words.text, words.inlines.values());
      if (line && leading.length > 0)
        patches.unshift([{ ...insert(line.origins[0]!.piece.outer.start), source: leading }]);
      if (line) [previous, leading] = [line, []];
      else if (previous && !previous.hidden)
        patches.push([insert(endOf(previous), breaks(words), ...source)]);
      else leading.push(...source, breaks(typed[at + 1]));
    }
    const last = previous ?? lines.at(-1);
    if (leading.length > 0 && last) patches.push([{ ...insert(endOf(last)), source: ['<br>', ...leading] }]);
  }

  const kept = new Map(pairs.map((index, at) => [index, typed[at]]));
  for (const [index, line] of lines.entries()) patchRun(line, kept.get(index) ?? NO_WORDS);
  addLines();
  for (const { link } of newLinks) if (oldOf.has(link)) patchLink(oldOf.get(link) as Link, link);
  for (const anchor of new Set(oldLinks.map(({ link }) => link.anchor))) {
    const target = targets.get(anchor);
    if (!target) patches.push(anchor.tags.map((tag) => replace(tag)));
    else if (target !== anchor.target) patches.push([setAttribute(anchor.href, 'href', target)]);
  }
  return patches.flat();
}
