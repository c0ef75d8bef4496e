import { LRUCache } from 'lru-cache';

/** Room for a draft at the size limit, before and after an edit. */
const MAX_CHARACTERS = 600_000;
/** What an entry counts as, over its text. */
const ENTRY_SIZE = 100;

/** `read`, which keeps its results for the latest texts. Drawing one review reads each of its HTML bodies many times. */
export function cached<T>(read: (text: string) => T): (text: string) => T {
  const recent = new LRUCache<string, { result: T }>({
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (_entry, text) => text.length + ENTRY_SIZE,
  });
  return (text) => {
    let entry = recent.get(text);
    if (!entry) {
      // A slice would keep all of the text that it was cut from alive.
      const copy = structuredClone(text);
      recent.set(copy, (entry = { result: read(copy) }));
    }
    return entry.result;
  };
}

/** `read`, which keeps every result for as long as the function itself is kept. */
export function oncePerText<T>(read: (text: string) => T): (text: string) => T {
  const results = new Map<string, T>();
  return (text) => {
    if (!results.has(text)) results.set(text, read(text));
    return results.get(text) as T;
  };
}
