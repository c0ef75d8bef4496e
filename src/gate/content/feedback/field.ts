import type { Json } from '../json.ts';
import type { Format } from '../schema/shape.ts';

/** An object or list around a field. */
export interface Group {
  path: string;
  name: string;
  list: boolean;
}

/** One prefilled input. Together the fields of a content show all of it. */
export interface Field {
  /** Safe as a form name or a block id. It stays the same whatever is added or removed around it. */
  id: string;
  path: string;
  /** Unique in the form: the names of its groups, then its own `name`. */
  label: string;
  name: string;
  groups: Group[];
  /**
   * A `list` has one item a line. A `boolean` is spelt `true` or `false`. A `choice` holds the `value` of one of its
   * `choices`. A `toggle` holds `true` or nothing, and the form has other fields once it is flipped.
   */
  kind: 'text' | 'number' | 'boolean' | 'list' | 'choice' | 'toggle';
  value: string;
  /** What the content holds at its path. */
  held?: Json | undefined;
  multiline: boolean;
  /** To be shown, with no input. */
  locked: boolean;
  /** False if it may be left empty. */
  required: boolean;
  help?: string | undefined;
  format?: Format | undefined;
  choices?: { value: string; label: string }[] | undefined;
  /** It stands for no value of the content, such as a property that can be filled in, or a toggle. */
  absent?: true | undefined;
  /** What a toggle does. Its `label` says what a press does now. */
  role?: 'add' | 'remove' | 'json';
  /** An HTML body comes twice: its `wording`, to edit, and then its whole `source`, which is locked. */
  html?: 'wording' | 'source';
}

export interface FieldOptions {
  locked?: readonly string[];
  /** Longer text takes several fields, which share a path. */
  maxLength?: number;
  /** A JSON Schema of the content. */
  schema?: Json | undefined;
}

/** What a form returned, by field id. Absent or `null` means untouched; `''` means cleared. */
export type FieldValues = Record<string, string | null | undefined>;
