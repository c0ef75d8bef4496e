import type { Json } from '../json.ts';
import type { Field, FieldOptions, FieldValues } from './field.ts';
import { walkForm } from './walk-form.ts';

export type { Field, FieldValues, Group } from './field.ts';

/** The form that was last drawn for a content. One page asks for it many times, and nothing changes a view's content. */
const lastDrawn = new WeakMap<object, { given: unknown[]; fields: Field[] }>();

/** The inputs for a content. Of `values`, only the toggles matter. */
export function fields(content: Json, options: FieldOptions = {}, values: FieldValues = {}): Field[] {
  const toggles = Object.entries(values).filter(([id]) => id.startsWith('t'));
  const draw = (): Field[] => walkForm(content, options, Object.fromEntries(toggles)).fields;
  if (typeof content !== 'object' || content === null || toggles.length > 0) return draw();

  const given = [options.locked, options.schema, options.maxLength ?? Infinity];
  let drawn = lastDrawn.get(content);
  if (!drawn?.given.every((one, index) => one === given[index]))
    lastDrawn.set(content, (drawn = { given, fields: draw() }));
  return [...drawn.fields];
}
