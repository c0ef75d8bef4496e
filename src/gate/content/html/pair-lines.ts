import { diffArrays } from 'diff';
import type { Line } from './lines.ts';

const MAX_DIFF_STEPS = 400;
const MAX_COMPARISONS = 2500;

/** For each typed line, the index of the old line that it rewords, or `undefined` if it is new. Indexes ascend. */
export function pairLines(lines: Line[], typed: string[]): (number | undefined)[] {
  const changes = diffArrays(
    lines.map(({ text }) => text),
    typed,
    { maxEditLength: MAX_DIFF_STEPS },
  );
  const pairs: (number | undefined)[] = [];
  let [from, oldEnd, newEnd] = [0, 0, 0];

  function pairChanged(): void {
    for (const index of pairAlike(lines.slice(from, oldEnd), typed.slice(pairs.length, newEnd)))
      pairs.push(index === undefined ? undefined : from + index);
  }

  for (const { added, removed, count } of changes ?? []) {
    if (!added && !removed) {
      pairChanged();
      for (let step = 0; step < count; step++) pairs.push(oldEnd + step);
      from = oldEnd + count;
    }
    if (!added) oldEnd += count;
    if (!removed) newEnd += count;
  }
  [oldEnd, newEnd] = [lines.length, typed.length];
  pairChanged();
  return pairs;
}

/** Pairs the lines that share the most words. New words never take the place of unrelated hidden ones. */
function pairAlike(lines: Line[], typed: string[]): (number | undefined)[] {
  if (lines.length * typed.length > MAX_COMPARISONS) {
    const shown = lines.flatMap(({ hidden }, index) => (hidden ? [] : index));
    return typed.map((_text, at) => shown[at]);
  }
  const wordsOf = (text: string): Set<string> => new Set(text.slice(0, 2000).match(/[\p{L}\p{N}]+/gu));
  const typedWords = typed.map(wordsOf);
  let best = Array.from({ length: typed.length + 1 }, () => ({ score: 0, pairs: [] as [number, number][] }));

  for (const [index, line] of lines.entries()) {
    const words = [...wordsOf(line.text)];
    const row = best.slice(0, 1);
    for (const [at, others] of typedWords.entries()) {
      const shared = words.filter((word) => others.has(word)).length / Math.max(words.length, others.size, 1);
      const gain = line.hidden && shared < 0.5 && lines.length !== typed.length ? -1 : shared + 0.01;
      const [diagonal, above, left] = [best[at]!, best[at + 1]!, row[at]!];
      const skipping = above.score >= left.score ? above : left;
      const score = diagonal.score + gain;
      row.push(score > skipping.score ? { score, pairs: [...diagonal.pairs, [at, index]] } : skipping);
    }
    best = row;
  }
  const pairs = new Map(best.at(-1)?.pairs);
  return typed.map((_text, at) => pairs.get(at));
}
