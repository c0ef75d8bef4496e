import type { Json } from '../json.ts';
import type { Field, FieldOptions, FieldValues } from './field.ts';
import { walkForm } from './walk-form.ts';

export type { Field, FieldValues, Group } from './field.ts';

/** The inputs for a content. Of `values`, only the toggles matter. */
export function fields(content: Json, options: FieldOptions = {}, values: FieldValues = {}): Field[] {
  const toggles = Object.entries(values).filter(([id]) => id.startsWith('t'));
  return walkForm(content, options, Object.fromEntries(toggles)).fields;
}
