import type { Json } from './json.ts';

/**
 * Keeps the list that was last derived from each content, for as long as the `given` values are the same. One page or
 * card asks for it many times, and nothing changes a view's content.
 */
export function perContent<T>(): (content: Json, given: unknown[], derive: () => T[]) => T[] {
  const kept = new WeakMap<object, { given: unknown[]; list: T[] }>();
  return (content, given, derive) => {
    if (typeof content !== 'object' || content === null) return derive();
    let last = kept.get(content);
    if (!last?.given.every((one, index) => one === given[index]))
      kept.set(content, (last = { given, list: derive() }));
    return [...last.list];
  };
}
