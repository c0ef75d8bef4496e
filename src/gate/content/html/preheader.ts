import { cached } from '../../text/cache.ts';
import { linesOf, type Line } from './lines.ts';
import { piecesOf } from './pieces.ts';
import type { Span } from './tokens.ts';

/** A list of mails shows about 140 characters. */
const MAX_LENGTH = 200;
const MAX_PADDING = 3000;
/** The blanks with which templates push the body out of that list. */
// oxlint-disable-next-line no-misleading-character-class -- Each one stands alone in padding.
const PADDING = /[\s\u00ad\u034f\u200b-\u200f\u2060\u2800\ufeff]/;

function unpaddedLength(text: string): number {
  let end = text.length;
  while (end > 0 && PADDING.test(text[end - 1]!)) end--;
  return end;
}

export interface Preheader {
  /** Its words without their padding, unless there is only padding. */
  line: Line | undefined;
  padding: Span[];
  /** How many hidden lines it takes. They are the mail's first. */
  lineCount: number;
  /** Where each of its pieces starts. */
  starts: Set<number>;
}

/** The hidden words that mail programs show beside the subject. Show them wherever the mail is shown. */
export function preheaderOf(html: string): string | undefined {
  return findPreheader(html)?.line?.text;
}

/** One short hidden line with no link, before any other text, and the padding around it. */
export const findPreheader = cached(readPreheader);

function readPreheader(html: string): Preheader | undefined {
  const pieces = piecesOf(html);
  const firstShown = pieces.findIndex(
    (piece) => 'outer' in piece && !piece.hidden && unpaddedLength(piece.text) > 0,
  );
  const lines = linesOf(firstShown < 0 ? pieces : pieces.slice(0, firstShown));
  if (firstShown < 0 && lines.every(({ hidden }) => hidden)) return undefined;
  const found: Preheader = { line: undefined, padding: [], lineCount: 0, starts: new Set() };
  for (const line of lines.filter(({ hidden }) => hidden)) {
    const end = unpaddedLength(line.text);
    const padding = line.origins.slice(end);
    if (line.inlines.length > 0 || end > (found.line ? 0 : MAX_LENGTH)) break;
    if (found.padding.length + padding.length > MAX_PADDING) break;
    if (end > 0) found.line = { ...line, text: line.text.slice(0, end), origins: line.origins.slice(0, end) };
    const last = line.origins.at(-1)!;
    found.padding.push(...padding, { start: last.end, end: last.piece.end });
    found.lineCount++;
    for (const { piece } of line.origins) found.starts.add(piece.start);
  }
  return found.lineCount > 0 ? found : undefined;
}

/** The lines of a mail apart from its preheader. */
export function withoutPreheader(lines: Line[], preheader: Preheader | undefined): Line[] {
  let skipped = 0;
  return lines.filter(({ hidden }) => !hidden || skipped++ >= (preheader?.lineCount ?? 0));
}
