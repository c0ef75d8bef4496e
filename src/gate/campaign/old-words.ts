import { leaves } from '../content/content.ts';
import { readableValue } from '../content/html/bodies.ts';
import type { Json } from '../content/json.ts';
import { oneLine } from '../text/reveal.ts';
import type { Replacement } from './replacements.ts';

export const stillSays = (words: string): string =>
  `It still says “${oneLine(words, 80)}”, which was changed in other drafts.`;

const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');

/** Of `€49/seat`, the `€49`, which another draft may write as `€49 a seat`. */
function withoutUnit({ was, now }: Replacement): Pick<Replacement, 'was' | 'now'> {
  const unit = /\/(?<=(?:\p{Sc}[\d.,]+|\d[\p{Sc}%])\/)\p{L}+$/u.exec(was)?.[0];
  return unit && now.endsWith(unit)
    ? { was: was.slice(0, -unit.length), now: now.slice(0, -unit.length) }
    : { was, now };
}

/**
 * Gives a function that finds replaced words in a draft, as that draft writes them. It looks further than a fix dares
 * to change: in every field, and within `€49/seat`, though not within `€490` or `€49.50`.
 */
export function oldWordsFinder(fixes: Replacement[][]): (content: Json) => string[] {
  const all = fixes.flat().map(withoutUnit);
  // Words that a later fix put back are no longer old.
  const standing = all.filter(({ was }, at) => !all.slice(at + 1).some(({ now }) => now === was));
  const searches = standing.map(({ was, now }) => ({
    // Where "call" became "quick call", a draft that says "quick call" is right.
    corrected: now.includes(was) ? now : undefined,
    pattern: new RegExp(
      String.raw`(?<![\p{L}\p{N}]|\d[.,](?=\d))${escaped(was)}(?![\p{L}\p{N}]|(?<=\d)[.,]\d)(?:[/-]\p{L}+)?`,
      'u',
    ),
  }));
  return (content) => {
    if (searches.length === 0) return [];
    const text = leaves(content)
      .map(({ path, value }) => readableValue(value, path))
      .join('\n');
    const found = searches.flatMap(
      ({ corrected, pattern }) =>
        pattern.exec(corrected ? text.replaceAll(corrected, '\n') : text)?.[0] ?? [],
    );
    return [...new Set(found)];
  };
}
