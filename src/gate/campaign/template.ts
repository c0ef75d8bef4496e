import { boundedDiffer, type Differ } from '../content/feedback/bounded-diff.ts';
import { WORD } from './replacements.ts';
import { sampleFrom } from './sample.ts';

/** Each text of a draft, as fixed words and the numbers of the cells that stand between them. */
export type Template = (string | number)[][];

/** A template, and for each draft that fits it, the cells that turn it into exactly that draft. */
export interface Tabulation<Draft> {
  template: Template;
  rows: { draft: Draft; cells: string[] }[];
}

const SAMPLE_SIZE = 24;
const MAX_DIFF_STEPS = 300;
const MAX_COLUMNS = 12;
/** Gaps with at most this many characters between them are one. The next is tried while there are too many columns. */
const JOINS = [0, 12, 40];
/** The share of drafts that may depart from fixed words. Any more, and those words become a cell. */
const ODD_SHARE = 0.15;
/** Below this share of fixed words, drafts are easier to read whole. */
const MIN_FIXED_SHARE = 0.3;
const TOKEN = new RegExp(String.raw`${WORD.source}|\s+`, 'gu');

/** A link is split at its slashes, so that its site goes in the template and only its own end in a cell. */
const tokensOf = (text: string): string[] =>
  (text.match(TOKEN) ?? []).flatMap((token) => (token.includes('://') ? token.split(/(?<=\w\/)/) : token));
const isRare = (count: number, among: number): boolean => count <= among * ODD_SHARE;

export const fillIn = (template: Template, cells: string[]): string[] =>
  template.map((pieces) =>
    pieces.map((piece) => (typeof piece === 'string' ? piece : cells[piece])).join(''),
  );

/** The sampled drafts that resemble the most typical one, which comes first. */
function alikeSample(drafts: string[][]): string[][] {
  const sample = sampleFrom(drafts, SAMPLE_SIZE).map((texts) => ({
    texts,
    words: new Set(texts.join('\n').match(WORD)),
  }));
  const likeness = (a: Set<string>, b: Set<string>): number =>
    [...a].filter((word) => b.has(word)).length / Math.max(a.size, b.size, 1);
  const scores = sample.map((one) => sample.reduce((sum, { words }) => sum + likeness(one.words, words), 0));
  const typical = sample[scores.indexOf(Math.max(...scores))]!;
  const alike = sample.filter((one) => one !== typical && likeness(one.words, typical.words) >= 0.6);
  return [typical, ...alike].map(({ texts }) => texts);
}

/** The fixed words that nearly all of these texts share with the first. A gap lies between each two. */
function fixedWords(texts: string[], diffs: Differ[]): string[] {
  const typical = tokensOf(texts[0] ?? '');
  const lacking = typical.map(() => 0);
  const adding = [...lacking, 0];
  for (const [index, text] of texts.slice(1).entries()) {
    const changes = diffs[index]!(typical, tokensOf(text));
    let at = 0;
    for (const { added, removed, count } of changes ?? [
      { added: false, removed: true, count: typical.length },
    ]) {
      if (added) adding[at]!++;
      if (removed) for (let step = at; step < at + count; step++) lacking[step]!++;
      if (!added) at += count;
    }
  }
  const fixed = [''];
  function leaveGap(): void {
    // Two gaps with only a space between them, as in a first and last name, are one.
    if (fixed.length > 1 && /^ ?$/.test(fixed.at(-1)!)) fixed.pop();
    fixed.push('');
  }
  for (const [at, count] of adding.entries()) {
    if (!isRare(count, texts.length)) leaveGap();
    if (isRare(lacking[at] ?? 0, texts.length)) fixed[fixed.length - 1] += typical[at] ?? '';
    else leaveGap();
  }
  return fixed;
}

/** What a text has in each gap, or `undefined` when it departs from the fixed words. */
function gapsIn(text: string, [first = '', ...rest]: string[]): string[] | undefined {
  if (!text.startsWith(first)) return undefined;
  const gaps: string[] = [];
  let from = first.length;
  for (const [index, words] of rest.entries()) {
    const at = index === rest.length - 1 ? text.length - words.length : text.indexOf(words, from);
    if (at < from || !text.startsWith(words, at)) return undefined;
    gaps.push(text.slice(from, at));
    from = at + words.length;
  }
  return from === text.length ? gaps : undefined;
}

/** The template that most of these drafts follow. Each must have the same number of texts. */
export function tabulate<Draft>(
  drafts: Draft[],
  textsOf: (draft: Draft) => string[],
): Tabulation<Draft> | undefined {
  const sample = alikeSample(drafts.map(textsOf));
  const diffs = sample.map(() => boundedDiffer(MAX_DIFF_STEPS));
  const shared = sample[0]!.map((_text, field) =>
    fixedWords(
      sample.map((texts) => texts[field]!),
      diffs,
    ),
  );
  for (const join of JOINS) {
    const fixed = shared.map((pieces) =>
      pieces.filter((words, at) => at === 0 || at === pieces.length - 1 || words.length > join),
    );
    const table = fitTo(fixed, drafts, textsOf);
    if (table) return table;
  }
  return undefined;
}

/** The drafts that have these fixed words in each text. `undefined` when their gaps need too many columns. */
function fitTo<Draft>(
  fixed: string[][],
  drafts: Draft[],
  textsOf: (draft: Draft) => string[],
): Tabulation<Draft> | undefined {
  const fixedLength = fixed.flat().join('').length;
  const fitting = drafts.flatMap((draft) => {
    const texts = textsOf(draft);
    const gaps = texts.map((text, field) => gapsIn(text, fixed[field]!));
    const fits =
      gaps.every((found) => found !== undefined) && fixedLength >= texts.join('').length * MIN_FIXED_SHARE;
    return fits ? { draft, gaps: gaps.flat() as string[] } : [];
  });

  // Gaps that nearly always hold the same words, as a company in the subject and in the body does, share a column.
  const columns: number[] = [];
  const agree = (a: number, b: number): boolean =>
    isRare(fitting.filter(({ gaps }) => gaps[a] !== gaps[b]).length, fitting.length);
  let gap = -1;
  function nextColumn(): number {
    gap++;
    const column = columns.findIndex((other) => agree(other, gap));
    return column >= 0 ? column : columns.push(gap) - 1;
  }
  const template = fixed.map((pieces) =>
    pieces.flatMap((words, at) => (at > 0 ? [nextColumn(), words] : [words])).filter((piece) => piece !== ''),
  );
  if (columns.length > MAX_COLUMNS) return undefined;

  const rows = fitting
    .map(({ draft, gaps }) => ({ draft, cells: columns.map((at) => gaps[at]!) }))
    .filter(({ draft, cells }) => fillIn(template, cells).every((text, at) => text === textsOf(draft)[at]));
  return { template, rows };
}
