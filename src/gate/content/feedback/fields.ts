import { isHtmlPath } from '../html/bodies.ts';
import { wordingOf } from '../html/wording.ts';
import type { Json } from '../json.ts';
import { childPath, isWithin, labelOf } from '../pointer.ts';
import { displayValue } from './changes.ts';
import { splitText } from './split-text.ts';

/** One prefilled input. Together the fields of a content show all of it. */
export interface Field {
  /** Safe as a form name or a block id, and the same for the same content and options. */
  id: string;
  path: string;
  label: string;
  /** A `list` has one item a line. A `boolean` is spelt `true` or `false`. */
  kind: 'text' | 'number' | 'boolean' | 'list';
  value: string;
  multiline: boolean;
  /** To be shown, with no input. */
  locked: boolean;
  /** An HTML body comes twice: its `wording`, to edit, and then its whole `source`, which is locked. */
  html?: 'wording' | 'source';
}

export interface FieldOptions {
  locked?: readonly string[];
  /** Longer text takes several fields, which share a path. */
  maxLength?: number;
}

export function fields(content: Json, { locked = [], maxLength = Infinity }: FieldOptions = {}): Field[] {
  function textFields(base: Omit<Field, 'id' | 'kind' | 'value'>, text: string): Omit<Field, 'id'>[] {
    const parts = splitText(text, maxLength);
    return parts.map((value, index) => ({
      ...base,
      label: parts.length > 1 ? `${base.label} (${index + 1} of ${parts.length})` : base.label,
      kind: 'text',
      value,
    }));
  }

  function walk(value: Json, path: string): Omit<Field, 'id'>[] {
    const isLocked = locked.some((lock) => isWithin(path, lock));
    const base = { path, label: labelOf(path), multiline: false, locked: isLocked };
    if (typeof value === 'string' && isHtmlPath(path)) {
      const wording = wordingOf(value);
      const html = { ...base, multiline: true };
      return [
        ...(wording ? textFields({ ...html, label: `${base.label} wording`, html: 'wording' }, wording) : []),
        ...textFields({ ...html, label: `${base.label} source`, html: 'source', locked: true }, value),
      ];
    }
    if (typeof value === 'string') {
      const multiline = path === '' || value.length > 100 || /[\r\n]/.test(value);
      return textFields({ ...base, multiline }, value);
    }
    if (typeof value === 'number') return [{ ...base, kind: 'number', value: String(value) }];
    if (typeof value === 'boolean') return [{ ...base, kind: 'boolean', value: String(value) }];

    const holdsLock = locked.some((lock) => lock !== path && isWithin(lock, path));
    if (isListOfLines(value) && !holdsLock && value.join('\n').length <= maxLength) {
      return [{ ...base, kind: 'list', value: value.join('\n'), multiline: true }];
    }
    const children = Object.entries(value ?? {});
    // `null` and `{}` have no type to keep, so they are only shown.
    if (children.length === 0) return [{ ...base, kind: 'text', value: displayValue(value), locked: true }];
    return children.flatMap(([key, child]) => walk(child, childPath(path, key)));
  }
  return walk(content, '').map((field, index) => ({ id: `f${index}`, ...field }));
}

function isListOfLines(value: Json): value is string[] {
  return (
    Array.isArray(value) &&
    value.every(
      (item) => typeof item === 'string' && item !== '' && item === item.trim() && !/[\r\n\0]/.test(item),
    )
  );
}
