import { sha256, type Json } from '../json.ts';
import type { Shape } from '../schema/shape.ts';
import type { Field, FieldOptions, FieldValues, Group } from './field.ts';
import { asReturned } from './typed-text.ts';

/** A place in the content: one that holds a value, or one that could. */
export interface Place {
  path: string;
  /** Its path once the items before it have been removed or added. */
  finalPath: string;
  /** Names it for ids, whatever happens around it. */
  key: string;
  name: string;
  /** The names of its groups, then its own. */
  label: string;
  groups: Group[];
  value: Json | undefined;
  shape: Shape;
  /** Its object or list cannot do without it. */
  needed: boolean;
  locked: boolean;
  /** It lies in something that the person has removed, so it has no input. */
  removed: boolean;
}

/** A form as it is being drawn and read. */
export interface Form extends Required<FieldOptions> {
  values: FieldValues;
  /** Some toggle may be on. */
  hasToggles: boolean;
  /** False where toggles would be neither shown nor read. */
  needsToggles: boolean;
  /** The locked paths, and those of the lists and objects around them. */
  locks: { on: Set<string>; inside: Set<string> };
  fields: Field[];
  problems: Record<string, string>;
  /** By the `finalPath` of a value, its first input. */
  inputs: Map<string, Field>;
  /** How many fields the content's own values have had, how many its absent properties, and how many what was added. */
  counts: { present: number; absent: number; added: number };
}

export const idAt = (prefix: 'n' | 't', { key }: Place, role: string): string =>
  prefix + sha256(`${role} ${key}`).slice(0, 12);

/**
 * Adds an input for a place, and gives what was typed there if that differs from `value`.
 * @param role Tells apart the inputs of one place, where they are not numbered.
 */
export function addInput(
  form: Form,
  place: Place,
  given: Pick<Field, 'kind' | 'value'> & Partial<Field>,
  role = '',
): { id: string; typed: string | undefined } {
  const { path, name, groups, shape, locked } = place;
  const absent = place.value === undefined || role !== '' || undefined;
  const id = absent ? idAt('n', place, role) : `f${form.counts.present++}`;
  const field: Field = {
    id,
    path,
    label: place.label,
    name,
    groups,
    kind: given.kind,
    value: given.value,
    held: place.value,
    multiline: false,
    locked,
    required: false,
    help: shape.help,
    format: shape.format,
    absent,
  };
  Object.assign(field, given);
  if (place.removed) return { id, typed: undefined };
  form.fields.push(field);
  if (!field.locked && !form.inputs.has(place.finalPath)) form.inputs.set(place.finalPath, field);
  const returned = field.locked ? undefined : form.values[id];
  if (returned == null) return { id, typed: undefined };
  const typed = asReturned(returned.toWellFormed());
  return { id, typed: typed === asReturned(field.value) ? undefined : typed };
}

export const isOn = (form: Form, id: string): boolean => form.hasToggles && form.values[id] === 'true';

/** Adds a toggle, and gives whether it is on. */
export function addToggle(
  form: Form,
  place: Place,
  toggle: { id: string; role: NonNullable<Field['role']>; off: string; on: string },
): boolean {
  const { id, role } = toggle;
  const on = isOn(form, id) && !place.removed;
  const label = on ? toggle.on : toggle.off;
  const { path, name, groups } = place;
  if (place.removed || !form.needsToggles) return on;
  form.fields.push({
    id,
    path,
    label,
    name,
    groups,
    role,
    kind: 'toggle',
    value: on ? 'true' : '',
    multiline: false,
    locked: false,
    required: false,
    absent: true,
  });
  return on;
}
