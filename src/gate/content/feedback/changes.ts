import type { Json } from '../json.ts';
import { childPath, joinNames, labelUnder, nameOf, valueUnder } from '../pointer.ts';
import type { Splice } from './apply.ts';
import { boundedDiffer, type Differ } from './bounded-diff.ts';
import { deriveSplices, isComparable } from './derive.ts';

export interface Run {
  kind: 'same' | 'removed' | 'added';
  text: string;
}

/** One changed field, as runs that together spell both its old and its new text. */
export interface FieldChange {
  path: string;
  label: string;
  runs: Run[];
}

export function displayValue(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

export function describeChanges(before: Json | undefined, after: Json | undefined, path = ''): FieldChange[] {
  const diff = boundedDiffer();
  const changes: FieldChange[] = [];
  function compare(was: Json | undefined, now: Json | undefined, at: string, label?: string): void {
    if (was === now) return;
    if (!isComparable(was, now)) {
      changes.push({ path: at, label: label ?? joinNames([]), runs: runsBetween(was, now, diff) });
      return;
    }
    const keys = Object.keys(now as object);
    for (const key of Array.isArray(now) ? keys : new Set([...keys, ...Object.keys(was as object)])) {
      const [old, edited] = [valueUnder(was, key), valueUnder(now, key)] as (Json | undefined)[];
      if (old !== edited) compare(old, edited, childPath(at, key), labelUnder(label, nameOf(key, now)));
    }
  }
  compare(before, after, path);
  return changes;
}

function runsBetween(before: Json | undefined, after: Json | undefined, diff: Differ): Run[] {
  if (typeof before === 'string' && typeof after === 'string')
    return runsOf(before, deriveSplices(before, after, '', diff));
  const items = Array.isArray(before) && Array.isArray(after) && itemRuns(before, after, diff);
  if (items) return items;
  // In JSON, so that 500 and "500" differ, and an empty text that comes or goes can be seen.
  const spell = (side: Json | undefined, other: Json | undefined): string =>
    side === undefined ? '' : other === undefined && side !== '' ? displayValue(side) : JSON.stringify(side);
  const was = spell(before, after);
  return runsOf(was, [{ at: 0, was, now: spell(after, before) }]);
}

/** A list that gains or loses items, one item a line. */
function itemRuns(before: Json[], after: Json[], diff: Differ): Run[] | undefined {
  const allLines = [...before, ...after].every((item) => typeof item === 'string' && /^.+$/.test(item));
  const lines = (items: Json[]): string[] =>
    items.map((item) => `${allLines ? displayValue(item) : JSON.stringify(item)}\n`);
  return diff(lines(before), lines(after))?.map(({ added, removed, value }) => ({
    kind: added ? 'added' : removed ? 'removed' : 'same',
    text: value.join(''),
  }));
}

function runsOf(text: string, splices: Pick<Splice, 'at' | 'was' | 'now'>[]): Run[] {
  const runs: Run[] = [];
  let end = 0;
  for (const { at, was, now } of splices) {
    runs.push(
      { kind: 'same', text: text.slice(end, at) },
      { kind: 'removed', text: was },
      { kind: 'added', text: now },
    );
    end = at + was.length;
  }
  return [...runs, { kind: 'same' as const, text: text.slice(end) }].filter((run) => run.text !== '');
}

/** Keeps about `around` characters of unchanged text on each side of a change, and marks what it leaves out. */
export function abridgeRuns(runs: Run[], around: number): Run[] {
  return runs.map((run, index) => {
    const head = index === 0 ? 0 : around;
    const tail = index === runs.length - 1 ? 0 : around;
    if (run.kind !== 'same') return run;
    // A character takes at most two units, so nothing further in can be kept.
    const edge = 2 * around + 12;
    const characters = Array.from(
      run.text.length > 2 * edge ? run.text.slice(0, edge) + run.text.slice(-edge) : run.text,
    );
    if (characters.length <= head + tail + 10) return run;
    const start = characters.slice(0, head).join('');
    const end = characters.slice(characters.length - tail).join('');
    const kept = [start.replace(/(?<=\S)\s+\S*$/, ''), end.replace(/^\S*\s+(?=\S)/, '')];
    return { ...run, text: kept.join(head && tail ? ' … ' : '…') };
  });
}

/** The text before a change, without what was `added`, or after it, without what was `removed`. */
export const textWithout = (kind: Run['kind'], runs: Run[], show = ({ text }: Run): string => text): string =>
  runs.flatMap((run) => (run.kind === kind ? [] : show(run))).join('');
