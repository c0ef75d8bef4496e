import { readLabel } from './labels.ts';
import type { Complaints } from './problem.ts';

export type Piece =
  | { type: 'text' | 'comment'; line: number; text: string }
  | { type: 'fence'; line: number; info: string; text: string; inside: string };

/** A fence with this label holds a reviewer's exact words. The fence itself is dropped. */
export const VERBATIM = 'verbatim';

const FENCE = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;

interface Reading extends Complaints {
  lines: string[];
  pieces: Piece[];
  /** Once an opener has gone unclosed the sidecar is refused, so the rest is read without searching again. */
  unclosed: Set<'fence' | 'comment'>;
}

export function readPieces(sidecar: string): Reading {
  const lines = sidecar.split(/\r\n?|\n/);
  const reading: Reading = { lines, pieces: [], problems: [], warnings: [], unclosed: new Set() };
  for (let at = 0; at < lines.length; at++) at = readFence(reading, at) ?? readLine(reading, at);
  return reading;
}

/** If a closed fence starts at this index, reads it and gives the index of its last line. */
function readFence(reading: Reading, at: number): number | undefined {
  const { lines, unclosed } = reading;
  const [, indent = '', mark, label = ''] = FENCE.exec(lines[at] ?? '') ?? [];
  if (!mark || unclosed.has('fence')) return undefined;
  const line = at + 1;
  const closer = new RegExp(`^${mark.charAt(0)}{${mark.length},}$`);
  const end = findFrom(lines, at + 1, (row) => closer.test(row.trim()));
  if (end < 0) {
    unclosed.add('fence');
    reading.problems.push({ line, message: `This code fence is never closed. End it with ${mark}.` });
    return undefined;
  }
  const rows = lines.slice(at + 1, end);
  const inside = rows.map((row) => (row.startsWith(indent) ? row.slice(indent.length) : row)).join('\n');
  const info = label.trim();
  reading.pieces.push({ type: 'fence', line, info, inside, text: lines.slice(at, end + 1).join('\n') });
  // A second opener inside means that this fence was left open, and a later fence's end closed it.
  const leftOpen = rows.some((row) => row.trim().startsWith(mark));
  if (info !== VERBATIM || leftOpen)
    reportHiddenObjections(reading, rows, line + 1, `code fence of line ${line}`, leftOpen);
  return end;
}

/** Reads a line without its comments, and gives the index of the line on which the last of them ends. */
function readLine(reading: Reading, first: number): number {
  const { lines, unclosed } = reading;
  const written = lines[first] ?? '';
  let [at, text, kept] = [first, written, ''];
  while (!unclosed.has('comment')) {
    const start = commentStart(text);
    if (start < 0) break;
    const line = at + 1;
    const end = text.includes('-->', start) ? at : findFrom(lines, at + 1, (row) => row.includes('-->'));
    if (end < 0) {
      unclosed.add('comment');
      reading.problems.push({ line, message: 'This HTML comment is never closed. End it with -->.' });
      break;
    }
    const rest = lines.slice(at + 1, end + 1).reduce((all, row) => `${all}\n${row}`, text.slice(start));
    const comment = rest.slice(4, rest.indexOf('-->'));
    kept += text.slice(0, start);
    const leftOpen = end > at && (kept.trim() !== '' || comment.includes('<!--'));
    reportHiddenObjections(reading, comment.split('\n'), line, `HTML comment of line ${line}`, leftOpen);
    reading.pieces.push({ type: 'comment', line, text: comment.trim() });
    [at, text] = [end, rest.slice(rest.indexOf('-->') + 3)];
  }
  if ((kept + text).trim() || !written.trim())
    reading.pieces.push({ type: 'text', line: first + 1, text: kept + text });
  return at;
}

/** Reports apparent objections inside a fence or comment: as problems if it was left open, or else as warnings. */
function reportHiddenObjections(
  reading: Reading,
  rows: string[],
  firstLine: number,
  container: string,
  leftOpen: boolean,
): void {
  for (const [index, row] of rows.entries()) {
    if (!readLabel(row, true)?.objects) continue;
    const ending = leftOpen ? ', which seems to have been left open. Close it.' : ', so it does not count.';
    const message = `This looks like an objection, but it is inside the ${container}${ending}`;
    (leftOpen ? reading.problems : reading.warnings).push({ line: firstLine + index, message });
  }
}

function findFrom(lines: string[], from: number, matches: (line: string) => boolean): number {
  for (let at = from; at < lines.length; at++) if (matches(lines[at] ?? '')) return at;
  return -1;
}

/** An opener that is escaped, or inside `code`, opens nothing. */
function commentStart(text: string): number {
  for (const found of text.matchAll(/`[^`]{1,200}`|\\?<!--/g)) if (found[0] === '<!--') return found.index;
  return -1;
}
