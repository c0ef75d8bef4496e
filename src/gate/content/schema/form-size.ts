import { isPlainObject, type Json } from '../json.ts';
import { MAX_ABSENT, shapeOf, type Shape } from './shape.ts';

/** In characters of help text, titles and choices. */
const MAX_SIZE = 1024 * 1024;
/** What a subschema, a property's name and a choice count as: reading or drawing one costs as much as that many characters. */
const SUBSCHEMA_SIZE = 100;
const PROPERTY_SIZE = 10;
const CHOICE_SIZE = 40;

const countOf = (value: Json | undefined): number =>
  isPlainObject(value) ? Object.keys(value).length : Array.isArray(value) ? value.length : 0;

/**
 * Whether a small schema makes a huge form of this content. What it says of a list's items is read and drawn again
 * for each of them, so one long description or menu can stand on the page a thousand times.
 */
export function outgrowsForm(schema: Json, content: Json): boolean {
  let size = 0;
  let absent = 0;

  function weigh({ title = '', help = '', choices = [] }: Shape, around: number): number {
    const label = around + Math.min(title.length, 80);
    size += label + help.length;
    for (const choice of choices)
      size += CHOICE_SIZE + JSON.stringify(choice.value).length + (choice.title?.length ?? 0);
    return label;
  }

  function visit(shape: Shape, value: Json | undefined, around: number): void {
    const label = weigh(shape, around);
    if (typeof value !== 'object' || value === null) return;
    const held = new Map(Object.entries(value));
    // A form also offers a list's next item, and some of the properties that an object lacks.
    if (Array.isArray(value)) weigh(shape.child(String(value.length), undefined), label);
    for (const key of new Set([...held.keys(), ...shape.keys])) {
      const child = held.get(key);
      if (size > MAX_SIZE) return;
      if (child !== undefined || absent++ < MAX_ABSENT) visit(shape.child(key, child), child, label);
    }
  }

  const root = shapeOf(schema, content, ({ properties, required, enum: values }) => {
    size += SUBSCHEMA_SIZE + PROPERTY_SIZE * (countOf(properties) + countOf(required)) + countOf(values);
  });
  visit(root, content, 0);
  return size > MAX_SIZE;
}
