import { isPlainObject, sameJson, type Json } from '../json.ts';
import { childPath } from '../pointer.ts';
import type { Edit, Splice } from './apply.ts';
import { boundedDiffer, type Difference } from './bounded-diff.ts';

const WORDS = /[\p{L}\p{N}\p{M}_]+|\r\n|[^]/gu;
const LINES = /[^\n]*\n|[^\n]+/g;

/** A text in the pieces that edits are made of: words, and single other characters. */
export const wordsOf = (text: string): string[] => text.match(WORDS) ?? [];

/** The edits that turn `before` into `after`. A list that changes length is set whole. */
export function deriveEdits(before: Json, after: Json, path = '', diff = boundedDiffer()): Edit[] {
  if (before === after) return [];
  if (typeof before === 'string' && typeof after === 'string')
    return deriveSplices(before, after, path, diff);
  if (!isComparable(before, after))
    return sameJson(before, after) ? [] : [{ op: 'set', path, was: before, now: after }];
  const [old, edited] = [before, after].map(
    (side) => new Map(Object.entries(side as Record<string, Json>)),
  ) as [Map<string, Json>, Map<string, Json>];
  return [...new Set([...old.keys(), ...edited.keys()])].flatMap((key): Edit[] => {
    const [was, now, own] = [old.get(key), edited.get(key), childPath(path, key)];
    if (was !== undefined && now !== undefined) return deriveEdits(was, now, own, diff);
    return [{ op: was === undefined ? 'add' : 'remove', path: own, was: was ?? null, now: now ?? null }];
  });
}

/** Whether two values can be compared key by key. */
export function isComparable(a: unknown, b: unknown): boolean {
  return Array.isArray(a) && Array.isArray(b) ? a.length === b.length : isPlainObject(a) && isPlainObject(b);
}

/** By word; failing that by line; failing that, one splice for the whole text. */
export function deriveSplices(before: string, after: string, path = '', diff = boundedDiffer()): Splice[] {
  if (before === after) return [];
  const compare = (tokens: RegExp): Difference<string> | undefined =>
    diff(before.match(tokens) ?? [], after.match(tokens) ?? []);
  const changes = compare(WORDS) ?? compare(LINES);
  if (!changes) return [{ op: 'splice', path, at: 0, was: before, now: after }];

  const splices: Splice[] = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    const text = value.join('');
    if (added || removed) {
      let last = splices.at(-1);
      const gap = last ? before.slice(last.at + last.was.length, at) : undefined;
      // Changed words with only a space between them read as one change.
      if (!last || (gap !== '' && gap !== ' '))
        splices.push((last = { op: 'splice', path, at, was: '', now: '' }));
      else Object.assign(last, { was: last.was + gap, now: last.now + gap });
      last[added ? 'now' : 'was'] += text;
    }
    if (!added) at += text.length;
  }
  return splices;
}
