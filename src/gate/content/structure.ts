import type { Json } from './json.ts';

/** Every field is labelled with the keys around it, so a key costs its length once for each value under it. */
const MAX_PATH_CHARACTERS = 512 * 1024;
/** Each is drawn as a group with buttons of its own, however little it holds. */
const MAX_CONTAINERS = 2000;
/** Their depths, added up: each names all the groups around it. */
const MAX_LEVELS = 16_000;

/** Why this content would cost far more to show than its size says, as the end of a sentence about it. */
export function structureProblem(content: Json): string | undefined {
  let containers = 0;
  let levels = 0;
  let characters = 0;
  function count(value: Json, pathLength: number, depth: number): void {
    characters += pathLength;
    if (typeof value !== 'object' || value === null || ++containers > MAX_CONTAINERS) return;
    levels += depth;
    for (const [key, child] of Object.entries(value)) count(child, pathLength + key.length + 1, depth + 1);
  }
  count(content, 0, 0);
  if (containers > MAX_CONTAINERS)
    return 'has more than 2,000 lists and objects. Flatten it, or send it for review in parts.';
  if (levels > MAX_LEVELS)
    return 'has too many deeply nested lists and objects. Flatten it, or send it for review in parts.';
  return characters > MAX_PATH_CHARACTERS
    ? 'has keys that are too long for all that they hold: written out, its paths are over 512 KB. Shorten the outer keys.'
    : undefined;
}
