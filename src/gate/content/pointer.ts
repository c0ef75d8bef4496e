export const POINTER = /^(\/([^/~]|~[01])*)*$/;

export function childPath(path: string, key: string | number): string {
  return `${path}/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

function segments(path: string): string[] {
  return path
    .split('/')
    .slice(1)
    .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
}

export function isWithin(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(`${ancestor}/`);
}

/** Follows own, enumerable properties only, so `/constructor` and `/list/length` lead nowhere. */
export function valueAt(root: unknown, path: string): unknown {
  return segments(path).reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value !== null && Object.prototype.propertyIsEnumerable.call(value, key)
        ? (value as Record<string, unknown>)[key]
        : undefined,
    root,
  );
}

/** The first of these paths that does not exist. */
export function missingPath(root: unknown, paths: readonly string[] = []): string | undefined {
  return paths.find((path) => valueAt(root, path) === undefined);
}

/** A copy with one existing value replaced. Everything off the path is shared with the original. */
export function replaceAt<T>(root: T, path: string, value: unknown): T {
  const replace = (parent: unknown, [key, ...rest]: string[]): unknown => {
    if (key === undefined) return value;
    const child = replace((parent as Record<string, unknown>)[key], rest);
    return Array.isArray(parent) ? parent.with(Number(key), child) : { ...(parent as object), [key]: child };
  };
  return replace(root, segments(path)) as T;
}

/** A path as people read it: `/items/0/name` is `items › 1 › name`. */
export function labelOf(path: string): string {
  if (path === '') return 'Text';
  return segments(path)
    .map((key) => (/^(0|[1-9]\d{0,3})$/.test(key) ? `${Number(key) + 1}` : key.trim() || '(unnamed)'))
    .join(' › ');
}
