import { isPlainObject, sameJson, type Json } from '../json.ts';
import { childPath, labelOf, valueAt } from '../pointer.ts';
import type { Splice } from './apply.ts';
import { deriveSplices } from './derive.ts';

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
  if (sameJson(before, after)) return [];
  // Unlike a reviewer's edit, a next round may add or drop keys.
  const sameShape =
    Array.isArray(before) && Array.isArray(after)
      ? before.length === after.length
      : isPlainObject(before) && isPlainObject(after);
  if (sameShape) {
    const keys = new Set([...Object.keys(after as object), ...Object.keys(before as object)]);
    return [...keys].flatMap((key) => {
      const child = childPath('', key);
      return describeChanges(valueAt(before, child) as Json, valueAt(after, child) as Json, path + child);
    });
  }
  const [was = '', now = ''] = [before, after].map((side) => (side === undefined ? '' : displayValue(side)));
  const splices =
    typeof before === 'string' && typeof after === 'string' ? deriveSplices(was, now) : [{ at: 0, was, now }];
  return [{ path, label: labelOf(path), runs: runsOf(was, splices) }];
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
    const characters = Array.from(run.text);
    const head = index === 0 ? 0 : around;
    const tail = index === runs.length - 1 ? 0 : around;
    if (run.kind !== 'same' || characters.length <= head + tail + 10) return run;
    const start = characters.slice(0, head).join('');
    const end = characters.slice(characters.length - tail).join('');
    const kept = [start.replace(/(?<=\S)\s+\S*$/, ''), end.replace(/^\S*\s+(?=\S)/, '')];
    return { ...run, text: kept.join(head && tail ? ' … ' : '…') };
  });
}

/** The text before a change, without what was `added`, or after it, without what was `removed`. */
export const textWithout = (kind: Run['kind'], runs: Run[], show = ({ text }: Run): string => text): string =>
  runs.flatMap((run) => (run.kind === kind ? [] : show(run))).join('');
