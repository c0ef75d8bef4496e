/** A stretch of a file's source. Offsets are UTF-16 units. */
export interface Span {
  start: number;
  end: number;
}

export interface Part extends Span {
  /** Markup that cannot run, or `''` when the stretch shows nothing. It is made on first use. */
  html: () => string;
}

export interface SplitDocument {
  blocks: Part[];
  /** Markdown's tables, in order. */
  tables?: Span[];
  renderGap: (source: string) => string;
}

export const MAX_BLOCKS = 250_000;

/** The source would take too long to render. The message says why. */
export class TooComplexError extends Error {}

export function part(source: string, span: Span, render: (text: string) => string): Part {
  let html: string | undefined;
  return { ...span, html: () => (html ??= render(source.slice(span.start, span.end))) };
}

/** Trims leading blank lines and trailing white space. */
export function trimmed(source: string, { start, end }: Span): Span {
  const text = source.slice(start, end).trimEnd();
  const lead = text.slice(0, text.length - text.trimStart().length);
  return {
    start: start + Math.max(lead.lastIndexOf('\n'), lead.lastIndexOf('\r')) + 1,
    end: start + text.length,
  };
}

export function lineStarts(source: string): number[] {
  const starts = [0];
  for (const match of source.matchAll(/\r\n?|\n/g)) starts.push(match.index + match[0].length);
  return starts;
}
