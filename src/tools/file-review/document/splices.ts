import type { Splice } from '../../../gate/content/feedback/apply.ts';
import { escapeHtml } from '../../../web/markup/markup.ts';
import { changedWords } from '../page/browser/changed-words.ts';
import type { Entry } from '../sidecar/entry.ts';
import { excerpt, type SidecarProblem } from '../sidecar/problem.ts';
import { renderedText, textFinder } from './find-text.ts';
import type { Part, Span } from './part.ts';
import { blockAt, type ReviewedDocument } from './read-document.ts';
import { keepCellsWhole } from './table-cells.ts';

/** Turns a sidecar's edits into splices on the source. An edit that fits no place, or two, is a problem. */
export function toSplices(
  document: ReviewedDocument,
  entries: Entry[],
): { splices: Splice[]; problems: SidecarProblem[] } {
  const locate = locator(document);
  const problems: SidecarProblem[] = [];
  const placed: (Splice & { line: number })[] = [];
  for (const { kind, line, block, quote, before = quote, after } of entries) {
    if (kind !== 'EDIT' || (block && !document.blocks.has(block))) continue;
    let found: Splice | string;
    if (after === undefined) found = 'This EDIT has no "+ after:" line. An empty one deletes the text.';
    else if (before === '') found = 'This EDIT has no "- before:" text, so there is nothing to replace.';
    else found = locate(before, after, block);
    if (typeof found === 'string') problems.push({ line, message: found });
    else if (found.was !== found.now) placed.push({ ...found, line });
  }

  placed.sort((a, b) => a.at - b.at);
  for (const [index, { at, line }] of placed.entries()) {
    const previous = placed[index - 1];
    if (previous && at < previous.at + previous.was.length) {
      problems.push({ line, message: `This EDIT overlaps the one at line ${previous.line}. Join the two.` });
    }
  }
  const splices = placed.map(({ line: _line, ...splice }) => splice);
  return { splices: keepCellsWhole(document.source, document.tables, splices), problems };
}

function locator(
  document: ReviewedDocument,
): (before: string, after: string, block?: string) => Splice | string {
  const { source } = document;
  const finders = new Map<Part | undefined, (wanted: string) => Span[]>();
  const placesOf = (wanted: string, part?: Part): Span[] => {
    const find = finders.get(part) ?? textFinder(source.slice(part?.start, part?.end));
    finders.set(part, find);
    const offset = part?.start ?? 0;
    return find(wanted).map(({ start, end }) => ({ start: start + offset, end: end + offset }));
  };
  const splice = ({ start, end }: Span, now: string): Splice => ({
    op: 'splice',
    path: '',
    at: start,
    was: source.slice(start, end),
    now: now.replace(/\r\n?|\n/g, lineEndAt(source, start)),
  });

  return (before, after, block) => {
    const part = document.blocks.get(block ?? '');
    const where = block ?? document.name;
    const [place, second] = placesOf(before, part);
    if (second) return `${excerpt(before)} is in ${where} more than once. Add the words around it.`;
    if (place) return splice(place, after);

    // Text copied from the preview lacks its markup. It still fits if the words that change have none.
    const inPreview = part && textFinder(renderedText(part));
    if (inPreview?.(before).length) {
      const { was, now } = changedWords(before, after, (words) => inPreview(words).length === 1);
      const [only, another] = placesOf(was, part);
      if (only && !another) return splice(only, document.format === 'html' ? escapeHtml(now) : now);
      return `${excerpt(before)} has markup inside it in ${where}. Copy "before" from the source.`;
    }
    const [elsewhere] = part ? placesOf(before) : [];
    const home = blockAt(document, elsewhere?.start);
    return `${excerpt(before)} is not in ${where}.${home && home !== block ? ` It is in ${home}.` : ''}`;
  };
}

/** The line end that the file uses here, so that new lines match their neighbours. */
function lineEndAt(source: string, at: number): string {
  return /\r\n?|\n/.exec(source.slice(at))?.[0] ?? /\r\n?|\n/.exec(source)?.[0] ?? '\n';
}
