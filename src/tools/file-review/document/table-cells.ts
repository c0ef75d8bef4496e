import { applyEdits, type Splice } from '../../../gate/content/feedback/apply.ts';
import { deriveSplices } from '../../../gate/content/feedback/derive.ts';
import type { Span } from './part.ts';

const LINE_END = /\r\n?|\n/;
const PIPE = /(?<!\\)\|/g;

/** How many cells a row has, and whether pipes close it in. */
function shapeOf(row: string): string {
  const cells = row
    .replace(/^[\s>]+/, '')
    .trimEnd()
    .split(PIPE);
  return `${cells[0] === ''} ${cells.length} ${cells.at(-1) === ''}`;
}

/**
 * Writes a `|` or a line break that was typed into a Markdown table's cell as `\|` or `<br>`.
 * An edit of the table itself, such as a whole new row or column, stays as it was typed. Both lists are in order.
 */
export function keepCellsWhole(source: string, tables: Span[], splices: Splice[]): Splice[] {
  const texts = new Map<Splice, string>();
  let next = 0;
  for (const { start, end } of tables) {
    while ((splices[next]?.at ?? Infinity) < start) next++;
    const first = next;
    while ((splices[next]?.at ?? Infinity) < end) next++;
    const inside = splices.slice(first, next);
    const table = source.slice(start, end);
    const [header = '', rule = ''] = table.split(LINE_END, 2);
    const ruleStart = start + table.indexOf(rule, header.length);
    const changesColumns = inside.some(
      ({ at, was, now }) =>
        at < ruleStart + rule.length && at + was.length > ruleStart && !now.split(LINE_END).includes(rule),
    );
    for (const splice of changesColumns ? [] : inside) texts.set(splice, cellText(source, header, splice));
  }
  return splices.map((splice) => ({ ...splice, now: texts.get(splice) ?? splice.now }));
}

function cellText(source: string, header: string, { at, was, now }: Splice): string {
  let [start, end] = [at, at + was.length];
  while (/[^\r\n]/.test(source.charAt(start - 1))) start--;
  while (/[^\r\n]/.test(source.charAt(end))) end++;
  const shapesWith = (text: string): string[] =>
    (source.slice(start, at) + text + source.slice(at + was.length, end)).split(LINE_END).map(shapeOf);
  const shapes = new Set([shapeOf(header), ...shapesWith(was)]);
  const fits = (text: string): boolean => shapesWith(text).every((shape) => shapes.has(shape));
  if (fits(now)) return now;
  const typed = deriveSplices(was, now).map((change) => ({
    ...change,
    now: /[|\r\n]/.test(change.was)
      ? change.now
      : change.now.replace(PIPE, '\\|').split(LINE_END).join('<br>'),
  }));
  const escaped = applyEdits(was, typed);
  return fits(escaped) ? escaped : now;
}
