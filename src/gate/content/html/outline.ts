import { cached } from '../../text/cache.ts';
import { collapse, emptyRun, INLINE, linesIn, linesOf, linksOf, originOf, plainText } from './lines.ts';
import type { Inline, Line, Link, Run } from './lines.ts';
import { write, type Marker } from './notation.ts';
import { piecesOf, readPieces, type Piece } from './pieces.ts';
import { findPreheader, withoutPreheader } from './preheader.ts';
import { tokensOf, type Span } from './tokens.ts';

export interface Attribute {
  name: string;
  span: Span;
}

/** Words that some recipients read, outside the flow of the mail. */
export interface Aside {
  marker: Marker;
  words: Run;
  /** Where they stand, if not between tags. */
  attribute?: Attribute;
}

/** All that recipients can read in an HTML body. Copies are not in the wording: they follow what they copy. */
export interface Outline {
  lines: Line[];
  asides: Aside[];
  /** Outlook's copies of a line, such as a button drawn in VML. */
  outlookCopies: { copy: Run; of: Line }[];
  /** The tooltips that repeat a link's label or an image's description. */
  tooltipCopies: Map<Inline, Attribute[]>;
}

const hasWords = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** Every link and image of some lines, those inside links included. */
export const inlinesOf = (runs: Run[]): Inline[] =>
  runs
    .filter(({ inlines }) => inlines.length > 0)
    .flatMap(({ inlines }) =>
      inlines.flatMap((one) => (one.kind === 'link' ? [one, ...one.label.inlines] : one)),
    );

export const textOf = (inline: Inline): string =>
  inline.kind === 'link' ? plainText(inline.label, true) : inline.alt;

export const outlineOf = cached(readOutline);

function readOutline(html: string): Outline {
  const pieces = piecesOf(html);
  const all = linesIn(html);
  const preheader = findPreheader(html);
  const lines = withoutPreheader(all, preheader);
  const outline: Outline = { lines, asides: [], outlookCopies: [], tooltipCopies: new Map() };
  const { asides, tooltipCopies } = outline;
  if (preheader?.line) asides.push({ marker: 'preheader', words: preheader.line });

  const forOutlook = pieces.filter(({ kind }) => kind === 'comment').flatMap(outlookLines);
  const originalOf = copyFinder(forOutlook.length > 0 ? lines : []);
  for (const words of forOutlook) {
    const of = originalOf(words);
    if (of) outline.outlookCopies.push({ copy: words, of });
    else asides.push({ marker: 'Outlook only', words });
  }
  for (const words of linesOf(titlePieces(pieces))) asides.push({ marker: 'page title', words });

  const byTag = new Map(
    inlinesOf(lines).map((one) => [(one.kind === 'link' ? one.anchor : one.element).start, one]),
  );
  for (const piece of pieces) {
    if (piece.kind !== 'attribute' || !hasWords(piece.text)) continue;
    const [text, owner] = [collapse(piece.text), byTag.get(piece.tag)];
    if (owner && textOf(owner) === text)
      tooltipCopies.set(owner, [...(tooltipCopies.get(owner) ?? []), piece]);
    else asides.push({ marker: 'tooltip', words: { ...emptyRun(), text }, attribute: piece });
  }
  return outline;
}

/** The text of each `<title>`, as a line of its own. */
function titlePieces(pieces: readonly Piece[]): Piece[] {
  let end = -1;
  return pieces
    .filter((one) => one.kind === 'title')
    .flatMap((one): Piece[] => {
      const continues = one.piece.start === end;
      end = one.piece.end;
      return continues ? [one.piece] : [{ kind: 'break', gap: 'line', bullet: false }, one.piece];
    });
}

/** What Outlook draws for a conditional comment. A shape that wraps a button from outside is a link with no label. */
function outlookLines(comment: Piece): Run[] {
  if (comment.kind !== 'comment' || !/^\[if /i.test(comment.text)) return [];
  const from = comment.text.indexOf('>') + 1 || comment.text.length;
  // `<xml>` holds Outlook's settings.
  const source = comment.text
    .slice(from)
    .replace(/<xml>[^]*?(?:<\/xml>|$)/gi, (xml) => ' '.repeat(xml.length));
  const pieces = readPieces(tokensOf(source, comment.start + from));
  const lines = linesOf(pieces).filter((line) => line.inlines.length > 0 || hasWords(line.text));
  const labelled = new Set(lines.flatMap(linksOf).map(({ anchor }) => anchor));
  const wrappers = pieces.flatMap((piece): Run[] => {
    if (piece.kind !== 'anchor' || labelled.has(piece.anchor)) return [];
    const { anchor } = piece;
    const link: Link = { kind: 'link', label: emptyRun(), target: anchor.target, anchor, movable: false };
    return [{ text: INLINE, origins: [originOf(anchor)], inlines: [link], hidden: false }];
  });
  return [...wrappers, ...lines];
}

export const isWrapper = (run: Run): boolean => linksOf(run)[0]?.label.text === '';

/** Finds the nearest line that says the same as one of Outlook's. Ask in the order of the source. */
function copyFinder(lines: Line[]): (copy: Run) => Line | undefined {
  const alike = new Map<string, Line[]>();
  const targetKey = (run: Run): string => INLINE + linksOf(run)[0]?.target;
  for (const line of lines.toReversed()) {
    for (const key of line.text === INLINE ? [write(line), targetKey(line)] : [write(line)]) {
      if (!alike.has(key)) alike.set(key, []);
      alike.get(key)?.push(line);
    }
  }
  return (copy) => {
    const candidates = alike.get(isWrapper(copy) ? targetKey(copy) : write(copy)) ?? [];
    const distance = (line: Line | undefined): number =>
      line
        ? Math.max(
            line.origins[0]!.start - copy.origins.at(-1)!.end,
            copy.origins[0]!.start - line.origins.at(-1)!.end,
          )
        : Infinity;
    while (candidates.length > 1 && distance(candidates.at(-2)) <= distance(candidates.at(-1)))
      candidates.pop();
    return candidates.at(-1);
  };
}
