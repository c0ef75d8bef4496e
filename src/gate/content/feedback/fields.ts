import type { Json } from '../json.ts';
import { perContent } from '../per-content.ts';
import type { Field, FieldOptions, FieldValues } from './field.ts';
import { walkForm } from './walk-form.ts';

export type { Field, FieldValues, Group } from './field.ts';

const lastDrawn = perContent<Field>();

/** The inputs for a content. Of `values`, only the toggles matter. */
export function fields(content: Json, options: FieldOptions = {}, values: FieldValues = {}): Field[] {
  const toggles = Object.entries(values).filter(([id]) => id.startsWith('t'));
  const draw = (): Field[] => walkForm(content, options, Object.fromEntries(toggles), true).fields;
  if (toggles.length > 0) return draw();
  return lastDrawn(content, [options.locked, options.schema, options.maxLength ?? Infinity], draw);
}

/** The `fields` of an untouched form without its toggles, which can be most of them: one for each list, and each item. */
export const valueFields = (content: Json, options: FieldOptions): Field[] =>
  walkForm(content, options, {}).fields;
