/** Gives a function that finds the items of a path at once. A draft may have a thousand fields, each with its own items. */
export function byPath<T>(items: readonly T[], pathOf: (item: T) => string): (path: string) => T[] {
  const groups = new Map<string, T[]>();
  for (const item of items) if (!groups.get(pathOf(item))?.push(item)) groups.set(pathOf(item), [item]);
  return (path) => groups.get(path) ?? [];
}
