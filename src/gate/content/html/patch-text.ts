import { deriveSplices } from '../feedback/derive.ts';
import type { Origin, Run } from './lines.ts';
import { insert, replace, type Patch, type Source } from './patches.ts';

/** The text of a run between two links or images, with the origins of those. */
export interface Stretch {
  text: string;
  origins: Origin[];
  before: Origin | undefined;
  after: Origin | undefined;
}

/** `sourceOf` is asked for each piece of new text, in order. */
export function patchText(
  run: Run,
  old: Stretch,
  text: string,
  sourceOf: (text: string) => Source[],
): Patch[] {
  const { origins } = old;
  return deriveSplices(old.text, text)
    .flatMap(wordByWord)
    .flatMap(({ at, was, now }): Patch[] => {
      if (was === '')
        return [
          insert(
            placeBetween(run, origins[at - 1] ?? old.before, origins[at] ?? old.after),
            ...sourceOf(now),
          ),
        ];
      const first = Math.max(was.search(/\S/), 0);
      return origins
        .slice(at, at + was.length)
        .map((origin, index) => (index === first ? replace(origin, ...sourceOf(now)) : replace(origin)));
    });
}

/** Splits a change with an equal number of words into one per word, so that each stays inside its own tags. */
function wordByWord(splice: { at: number; was: string; now: string }): (typeof splice)[] {
  const [before, after] = [splice.was.split(' '), splice.now.split(' ')];
  if (before.length !== after.length) return [splice];
  let next = splice.at;
  return before.flatMap((was, index) => {
    const at = next;
    next += was.length + 1;
    return was === after[index] ? [] : { at, was, now: after[index] ?? '' };
  });
}

/** Words typed beside a bold word go outside it, unless it is the whole line or label. */
function placeBetween(
  { origins, hidden }: Run,
  before: Origin | undefined,
  after: Origin | undefined,
): number {
  if (before && after) return before.piece.depth <= after.piece.depth ? before.end : after.start;
  const { piece, start, end } = before ?? after ?? origins[0]!;
  const stepsOut = !hidden && origins.some((other) => other.piece.depth < piece.depth);
  if (before) return stepsOut && end === piece.end ? piece.outer.end : end;
  return stepsOut && start === piece.start ? piece.outer.start : start;
}
