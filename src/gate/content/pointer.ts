export const POINTER = /^(\/([^/~]|~[01])*)*$/;

export function childPath(path: string, key: string | number): string {
  const name = String(key);
  return `${path}/${/[~/]/.test(name) ? name.replaceAll('~', '~0').replaceAll('/', '~1') : name}`;
}

function segments(path: string): string[] {
  return path
    .split('/')
    .slice(1)
    .map((segment) =>
      segment.includes('~') ? segment.replaceAll('~1', '/').replaceAll('~0', '~') : segment,
    );
}

export function isWithin(path: string, ancestor: string): boolean {
  return (path.length === ancestor.length || path[ancestor.length] === '/') && path.startsWith(ancestor);
}

/** Follows own, enumerable properties only, so `/constructor` and `/list/length` lead nowhere. */
export function valueAt(root: unknown, path: string): unknown {
  return segments(path).reduce(valueUnder, root);
}

/** One step of `valueAt`. */
export function valueUnder(parent: unknown, key: string): unknown {
  return typeof parent === 'object' &&
    parent !== null &&
    Object.prototype.propertyIsEnumerable.call(parent, key)
    ? (parent as Record<string, unknown>)[key]
    : undefined;
}

/** The first of these paths that does not exist. */
export function missingPath(root: unknown, paths: readonly string[] = []): string | undefined {
  return paths.find((path) => valueAt(root, path) === undefined);
}

/**
 * A copy with one existing value replaced. Everything off the path is shared with the original.
 * @param copies The lists and objects that earlier calls made for the same result, which are not copied again.
 */
export function replaceAt<T>(root: T, path: string, value: unknown, copies = new Set<unknown>()): T {
  const replace = (parent: unknown, [key, ...rest]: string[]): unknown => {
    if (key === undefined) return value;
    const child = replace((parent as Record<string, unknown>)[key], rest);
    const copy = copies.has(parent)
      ? (parent as object)
      : Array.isArray(parent)
        ? [...parent]
        : { ...(parent as object) };
    copies.add(copy);
    // Defined, since assigning to `__proto__` would set the prototype.
    return Object.defineProperty(copy, key, {
      value: child,
      enumerable: true,
      writable: true,
      configurable: true,
    });
  };
  return replace(root, segments(path)) as T;
}

/** The path of the object or list that holds a value, and the value's key there. */
export function splitPath(path: string): [parent: string, key: string] {
  return [path.slice(0, path.lastIndexOf('/')), segments(path).at(-1) ?? ''];
}

/** Keys that would pass for another key, for two, for a key with a note, or for a line of a value in plain text. */
const MISREADABLE = /^$|^[\s"|]|[\s)]$|\s\s|[^\S ]|[›⟦↵]| (?:source|wording)$(?<=html\S* \w+)/i;

/** Text in JSON's quotes. `⟦` is escaped too, since it opens the spelling of a hidden character. */
export const quoted = (text: string): string => JSON.stringify(text).replaceAll('⟦', String.raw`\u27e6`);

/** A key as people read it. A list counts from 1, and a key that could be misread is in quotes. */
export function nameOf(key: string, parent: unknown): string {
  if (Array.isArray(parent) && /^\d+$/.test(key)) return String(Number(key) + 1);
  const passesForIndex = /^\d+$/.test(key) && valueUnder(parent, '1') !== undefined;
  return passesForIndex || key === 'Text' || MISREADABLE.test(key) ? quoted(key) : key;
}

export const joinNames = (names: string[]): string => (names.length === 0 ? 'Text' : names.join(' › '));

/** One step of `joinNames`, which copies nothing of the label so far. */
export const labelUnder = (parent: string | undefined, name: string): string =>
  parent === undefined ? name : `${parent} › ${name}`;

/** A path in `content` as people read it: `/items/0/name` is `items › 1 › name`. */
export function labelOf(path: string, content: unknown): string {
  let parent = content;
  const names = segments(path).map((key) => {
    const name = nameOf(key, parent);
    parent = valueUnder(parent, key);
    return name;
  });
  return joinNames(names);
}
