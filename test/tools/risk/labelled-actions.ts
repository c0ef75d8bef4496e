import { readFileSync } from 'node:fs';
import type { Action } from '../../../src/tools/risk/index.ts';

export type Labelled = Action & { categories: string[] };

const linesOf = (name: string) =>
  readFileSync(new URL(`fixtures/${name}`, import.meta.url), 'utf8')
    .split('\n')
    .filter(Boolean);

export const readJsonLines = (name: string) => linesOf(name).map((line) => JSON.parse(line) as Labelled);

export const sample = readJsonLines('actions.jsonl');

export function readLabelled(name: string) {
  let heading: string[] = [];
  return linesOf(name).flatMap((line) => {
    if (line.startsWith('## ')) heading = line.split(' ').slice(1);
    const [tool, ...categories] = heading;
    if (!tool || line.startsWith('## ')) return [];
    return [{ tool, text: line.replaceAll('⏎', '\n'), categories } as Labelled];
  });
}
