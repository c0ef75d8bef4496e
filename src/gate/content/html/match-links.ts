import type { LinkWords } from './lines.ts';
import { write } from './notation.ts';

/** A link, and which line of the old wording it stands on, if any. */
export interface LinkOnLine<T> {
  link: T;
  line: number | undefined;
}

/** What two links must share. */
type Sign = (link: LinkWords & { movable?: boolean }, line: number | undefined) => unknown[];

/** From the surest sign that two links are the same to the weakest. */
const SIGNS: Sign[] = [
  ({ label, target }, line) => [line, write(label), target],
  ({ label, target }) => [write(label), target],
  ({ label }, line) => [line, write(label)],
  ({ target }, line) => [line, target],
  ({ label, target, movable = true }) => [target, movable, label.inlines.length],
  (_link, line) => [line],
];

/** For each new link, the old one that it continues. */
export function matchLinks<T extends LinkWords>(
  before: LinkOnLine<T>[],
  after: LinkOnLine<LinkWords>[],
  signs = SIGNS,
): Map<LinkWords, T> {
  const matches = new Map<LinkWords, T>();
  for (const sign of signs) {
    if (matches.size === Math.min(before.length, after.length)) break;
    const taken = new Set(matches.values());
    const free = new Map<string, T[]>();
    for (const { link, line } of before.filter((one) => !taken.has(one.link)).toReversed()) {
      const key = JSON.stringify(sign(link, line));
      if (!free.has(key)) free.set(key, []);
      free.get(key)?.push(link);
    }
    for (const { link, line } of after) {
      const old = matches.has(link) ? undefined : free.get(JSON.stringify(sign(link, line)))?.pop();
      if (old) matches.set(link, old);
    }
  }
  return matches;
}
