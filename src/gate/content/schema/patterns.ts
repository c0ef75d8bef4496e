import { withinTimeLimit } from './time-limit.ts';

/** An escape, a character class (closed or not), or any one character. */
const TOKEN = /\\.|\[(?:\\.|[^\]\\])*\]?|./gsu;
const REPEATS = /^(?:[*+]|\{\d+,\}|\{(?:\d+,)?\d{2,}\})/;

/** One of each common kind of character, for a group that names kinds, as `\w` does. */
const SAMPLES = ['a', 'A', '0', ' ', '_', '-', '.', 'é'];
const PROBE_REPEATS = 40;

/** Drops needless escapes such as `\-` and `\@`. Most engines allow them, but JSON Schema's Unicode mode does not. */
export function withoutNeedlessEscapes(pattern: string): string {
  const unescape = (text: string): string =>
    text.replace(/\\(.)/gsu, (escape, character: string) =>
      /[a-z\d^$\\.*+?()[\]{}|/-]/i.test(character) ? escape : character,
    );
  return pattern.replace(TOKEN, (token) => (token === '\\-' ? '-' : unescape(token)));
}

export function compile(pattern: string): RegExp | undefined {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    return undefined;
  }
}

/**
 * Whether a short text can keep one of these patterns busy for minutes, as it can `^(a+)+$`. Each repeated group is
 * made to fail after a run of what it matches, so that it tries every way to split the run.
 */
export function anyBacktracksBadly(patterns: string[]): boolean {
  function probe(): true {
    for (const group of patterns.flatMap(repeatedGroups)) {
      const failing = compile(`^${group}(?!)`);
      const words = group.replace(/\\[a-z]/gi, '').match(/[\p{L}\p{N}]+|./gu) ?? [];
      for (const piece of new Set([...SAMPLES, ...Array.from(group), ...words]))
        failing?.test(piece.repeat(PROBE_REPEATS));
    }
    return true;
  }
  return patterns.length > 0 && !withinTimeLimit(probe);
}

/** Each group that may repeat many times, with its quantifier. */
function repeatedGroups(pattern: string): string[] {
  const starts: number[] = [];
  return [...pattern.matchAll(TOKEN)].flatMap(({ 0: token, index }) => {
    if (token === '(') starts.push(index);
    if (token !== ')') return [];
    const group = pattern.slice(starts.pop(), index + 1);
    const quantifier = REPEATS.exec(pattern.slice(index + 1, index + 30))?.[0];
    return quantifier ? [group + quantifier] : [];
  });
}
