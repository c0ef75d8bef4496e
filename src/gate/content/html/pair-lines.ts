import { boundedDiffer } from '../feedback/bounded-diff.ts';
import type { Run, Words } from './lines.ts';
import { write } from './notation.ts';

type Pairs = (number | undefined)[];
type Line = Pick<Run, 'text' | 'hidden'>;

const MAX_COMPARISONS = 2500;

/** For each typed line, the index of the old line that it rewords, or `undefined` if it is new. Indexes ascend. */
export function pairLines(lines: Run[], typed: Words[]): Pairs {
  const written = lines.map((line) => ({ text: write(line), hidden: line.hidden }));
  const exact = pairTexts(
    written,
    typed.map((line) => write(line)),
  );
  if (typed.every(({ inlines }, at) => inlines.length === 0 || exact[at] !== undefined)) return exact;
  // Two buttons that were swapped take each other's place, which shows once all links look alike.
  const loose = pairTexts(
    lines,
    typed.map(({ text }) => text),
  );
  const count = (pairs: Pairs): number => pairs.filter((index) => index !== undefined).length;
  return count(loose) > count(exact) ? loose : exact;
}

function pairTexts(lines: Line[], typed: string[]): Pairs {
  const changes = boundedDiffer()(
    lines.map(({ text }) => text),
    typed,
  );
  const pairs: Pairs = [];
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
function pairAlike(lines: Line[], typed: string[]): Pairs {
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
