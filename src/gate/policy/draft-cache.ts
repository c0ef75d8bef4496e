import { isPlainObject, type Json } from '../content/json.ts';
import { fieldName, withEmbedded } from './embedded.ts';
import type { List, Membership } from './list.ts';
import { percentagesIn } from './percentages.ts';
import { looseName, plainText, readingsOf, singleSpaced } from './spelling.ts';
import { once } from './variables.ts';

/** What is worked out once for a draft, however many rules ask. */
export interface DraftCache {
  readings(text: string): string[];
  plain(text: string): string;
  fields(value: unknown): Map<string, unknown[]>;
  percentages(value: unknown): number[];
  membership(list: List): (text: string) => Membership;
}

/** Every value at any depth, by the loose name of its field. */
function indexFields(value: unknown, index = new Map<string, unknown[]>()): Map<string, unknown[]> {
  if (Array.isArray(value)) for (const item of value) indexFields(item, index);
  if (!isPlainObject(value)) return index;
  for (const [key, item] of Object.entries(value)) {
    for (const name of new Set([key, fieldName(value, key)].map(looseName)))
      if (!index.get(name)?.push(item)) index.set(name, [item]);
    indexFields(item, index);
  }
  return index;
}

function oncePer<Key, T>(read: (key: Key) => T): (key: Key) => T {
  const results = new Map<Key, () => T>();
  return (key) => {
    if (!results.has(key))
      results.set(
        key,
        once(() => read(key)),
      );
    return (results.get(key) as () => T)();
  };
}

export const createDraftCache = (): DraftCache => ({
  readings: oncePer(readingsOf),
  plain: oncePer((text) => singleSpaced(plainText(text))),
  fields: oncePer((value) => indexFields(withEmbedded(value as Json))),
  percentages: oncePer((value) => percentagesIn(value as Json)),
  membership: oncePer((list) => oncePer((text) => list.has(text))),
});
