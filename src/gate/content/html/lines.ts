import { cached } from '../../text/cache.ts';
import { piecesOf, type Anchor, type Image, type Piece, type Placed } from './pieces.ts';
import type { Span } from './tokens.ts';

/** Stands for a link or an image in a text. No text holds one otherwise. */
export const INLINE = '\0';

/** A line or a label, as it is read or typed. `inlines` has an entry for each `INLINE` in `text`. */
export interface Words {
  text: string;
  inlines: (LinkWords | ImageWords)[];
}
export interface LinkWords {
  kind: 'link';
  label: Words;
  target: string;
}
export interface ImageWords {
  kind: 'image';
  alt: string;
}

/** Where one UTF-16 unit of a text comes from. The units of one entity share a span. */
export interface Origin extends Span {
  piece: Placed;
}

/** Words with their place in the source. */
export interface Run extends Words {
  origins: Origin[];
  inlines: Inline[];
  hidden: boolean;
}
export interface Link extends LinkWords {
  label: Run;
  anchor: Anchor;
  /** False for a link that is left open, or runs over several lines. */
  movable: boolean;
}
export type Inline = Link | (ImageWords & { element: Image });

/** The words between two breaks, with white space collapsed. Hidden words are a line of their own. */
export interface Line extends Run {
  /** What separates it from the line before. */
  gap: '' | '\n' | '\n\n';
}

export const collapse = (text: string): string =>
  text.replace(/\s+/g, ' ').replaceAll(INLINE, '\ufffd').trim();
export const emptyRun = (hidden = false): Run => ({ text: '', origins: [], inlines: [], hidden });
export const originOf = (piece: Placed): Origin => ({ start: piece.start, end: piece.end, piece });
export const linksOf = <T extends Words>({ inlines }: T): Extract<T['inlines'][number], LinkWords>[] =>
  inlines.filter((one): one is Extract<T['inlines'][number], LinkWords> => one.kind === 'link');

/** The links of many lines, most of which have none. */
export const linksIn = <T extends Words>(lines: T[]): Extract<T['inlines'][number], LinkWords>[] =>
  lines.filter(({ inlines }) => inlines.length > 0).flatMap(linksOf);

/** The text with labels in place of links, and with or without the descriptions of images. */
export function plainText({ text, inlines }: Words, withImages = false): string {
  if (inlines.length === 0) return text;
  let next = 0;
  return text.replaceAll(INLINE, () => {
    const inline = inlines[next++]!;
    return inline.kind === 'link' ? plainText(inline.label, withImages) : withImages ? inline.alt : '';
  });
}

/** Adds the rest of a word whose first unit, at `start` in the source, is in the run already. */
function continueWord(run: Run, word: string, start: number, piece: Placed): void {
  run.text += word.slice(1);
  for (let at = start + 1; at < start + word.length; at++)
    run.origins.push({ start: at, end: at + 1, piece });
}

/** A link around several lines is written on each. Beyond this many characters of repeated targets, only on its first. */
const MAX_REPEATED = 100_000;

/** The lines of a whole HTML body. */
export const linesIn = cached((html) => linesOf(piecesOf(html)));

export function linesOf(pieces: readonly Piece[]): Line[] {
  const lines: Line[] = [];
  const firstLinks = new Map<Anchor, Link>();
  let line: Line | undefined;
  let repeated = 0;
  let gap: Line['gap'] = '\n';
  let anchor: Anchor | undefined;
  let label: Run | undefined;
  let space: { origin: Origin; anchor: Anchor | undefined } | undefined;

  function push(run: Run, character: string, origin: Origin, inline?: Inline): void {
    run.text += character;
    run.origins.push(origin);
    if (inline) run.inlines.push(inline);
  }

  function startLink(within: Line, of: Anchor): Run {
    const first = firstLinks.get(of);
    if (first) first.movable = false;
    if (first && (repeated += of.target.length) > MAX_REPEATED) return within;
    const movable = of.balanced && !first;
    const link: Link = {
      kind: 'link',
      label: emptyRun(within.hidden),
      target: of.target,
      anchor: of,
      movable,
    };
    if (!first) firstLinks.set(of, link);
    push(within, INLINE, originOf(of), link);
    return link.label;
  }

  function add(character: string, origin: Origin, inline?: Inline): void {
    if (/\s/.test(character)) {
      if (!space || (space.anchor && !anchor)) space = { origin, anchor };
      return;
    }
    const { hidden } = origin.piece;
    if (line?.hidden !== hidden) {
      line = { text: '', origins: [], inlines: [], hidden, gap: lines.length === 0 ? '' : gap };
      lines.push(line);
      [gap, label] = ['\n', undefined];
    } else if (space?.anchor && !label) {
      // A space just inside a link is read as outside it, where it has no source of its own.
      const edge = space.anchor === anchor ? anchor.start : space.anchor.end;
      push(line, ' ', { start: edge, end: edge, piece: space.anchor });
    } else if (space) push(label ?? line, ' ', space.origin);
    space = undefined;
    if (anchor) label ??= startLink(line, anchor);
    push(label ?? line, character === INLINE && !inline ? '\ufffd' : character, origin, inline);
  }

  for (const piece of pieces) {
    if (piece.kind === 'break') {
      line = undefined;
      if (piece.gap === 'paragraph') gap = '\n\n';
    } else if (piece.kind === 'anchor') {
      const outer = anchor && firstLinks.get(anchor);
      if (outer) outer.movable = false;
      [anchor, label] = [piece.anchor, undefined];
    } else if (piece.kind === 'link') {
      if (piece.anchor === anchor) [anchor, label] = [undefined, undefined];
    } else if (piece.kind === 'image') {
      const { element } = piece;
      // Spacers and tracking pixels have nothing to edit.
      if (element && !element.hidden && (anchor || element.alt))
        add(INLINE, originOf(element), { kind: 'image', alt: collapse(element.alt), element });
    } else if (piece.kind === 'entity') {
      for (const unit of piece.text.split('')) add(unit, originOf(piece));
    } else if (piece.kind === 'text') {
      let start = piece.start;
      for (const found of piece.text.match(/\s+|[^\s\0]+|\0/g) ?? []) {
        const end = start + found.length;
        const isSpace = /\s/.test(found[0]!);
        add(found[0]!, { start, end: isSpace ? end : start + 1, piece });
        if (!isSpace) continueWord((label ?? line)!, found, start, piece);
        start = end;
      }
    }
  }
  return lines;
}
