import { readContent } from './content.ts';
import { isPlainObject } from './json.ts';

/** A checked, deep copy of content in the caller's own shape, with its bytes and its `undefined` properties. */
export function snapshot<T>(content: T): T {
  readContent(content);
  const copy = (value: unknown): unknown => {
    if (value instanceof Uint8Array) return Buffer.from(value);
    if (Array.isArray(value)) return value.map(copy);
    return isPlainObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item)]))
      : value;
  };
  return copy(content) as T;
}
