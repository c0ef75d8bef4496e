import type { Field } from '../../gate/content/feedback/fields.ts';
import type { FormReading } from '../../gate/content/feedback/read-fields.ts';
import { valueAt } from '../../gate/content/pointer.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { versionOf } from '../../gate/service/links.ts';
import { REVEALED, revealHidden } from '../../gate/text/reveal.ts';
import { readEdits } from '../../present/read-answer.ts';
import { editableFields, type FormField } from '../../present/review-form.ts';
import { digestOf, type Edit, type PostedForm } from './form.ts';

/** Bounds how much spelling out hidden characters may add to a form. */
const MAX_SPELT_GROWTH = 4000;

/** A posted form's edits, sorted by whether they fit the current text. */
export interface Typing {
  /** The form's fields, given the toggles that are on. */
  fields: FormField[];
  /** By field id, as it was typed. */
  typed: Map<string, string>;
  /** The same, with the characters that were spelt out turned back. */
  values: Record<string, string>;
  /** Typed into a field that a toggle has since taken away, and may bring back. */
  dormant: Edit[];
  /** Their fields no longer hold what the person started from, so they would undo somebody else's work. */
  unfit: Edit[];
}

/** For a page that has no inputs for the draft. */
export const NO_TYPING: Typing = { fields: [], typed: new Map(), values: {}, dormant: [], unfit: [] };

/** An input spells out hidden characters too, so that they can be deleted, unless that could not be undone exactly. */
export function inputValue({ value }: Pick<Field, 'value'>, spelt = revealHidden(value)): string {
  return value.includes('⟦U+') || spelt.length > value.length + MAX_SPELT_GROWTH ? value : spelt;
}

/** Turns the characters that `inputValue` spelt out back into themselves. */
export function restoreHidden(field: Pick<Field, 'value'>, typed: string): string {
  const shown = inputValue(field);
  if (shown === field.value) return typed;
  const spelt = new Set(shown.match(REVEALED));
  return typed.replace(REVEALED, (all, code: string) =>
    spelt.has(all) ? String.fromCodePoint(Number.parseInt(code, 16)) : all,
  );
}

/** Names a field's value and its place. An item's place is its number, so that also takes the whole text to be the same. */
export function startedFrom({ seen }: ReviewView, field: Field, shown = inputValue(field)): string {
  const { id, kind, path, role, groups, absent } = field;
  const isNumbered = role !== undefined || /^\/\d+(\/|$)/.test(path) || groups.some(({ list }) => list);
  // The id of an added item's input names its place for good, while its path moves.
  const place = JSON.stringify([absent ? id : path, isNumbered && seen.hash]);
  return `${digestOf(kind === 'toggle' ? '' : shown)}.${digestOf(place).slice(0, 8)}`;
}

/** A page of format 1 names no places, and numbered its fields otherwise if the draft has a list of numbers or booleans. */
function keepsOldIds({ content }: ReviewView, fields: Field[]): boolean {
  return fields.every(
    ({ kind, path }) => kind !== 'list' || !/number|boolean/.test(typeof valueAt(content, `${path}/0`)),
  );
}

export function typingOf(view: ReviewView, { edits, version }: PostedForm): Typing {
  const fieldsWith = (given: Edit[]): FormField[] =>
    editableFields(view, Infinity, Object.fromEntries(given.map(({ id, value }) => [id, value])));
  const offered = new Map(fieldsWith(edits).map((field) => [field.id, field]));
  const takesOldIds = keepsOldIds(view, [...offered.values()]);

  function fits({ id, was }: Edit): boolean {
    const field = offered.get(id);
    if (!field) return was.includes('.') && version === versionOf(view);
    return was === startedFrom(view, field) || (takesOldIds && was === digestOf(inputValue(field)));
  }
  const fitting = edits.filter(fits);
  const fields = fitting.length === edits.length ? [...offered.values()] : fieldsWith(fitting);
  const shown = new Set(fields.map(({ id }) => id));
  const typed = new Map(fitting.filter(({ id }) => shown.has(id)).map(({ id, value }) => [id, value]));
  return {
    fields,
    typed,
    values: Object.fromEntries(
      [...typed].map(([id, value]) => [id, restoreHidden(offered.get(id) ?? { value }, value)]),
    ),
    dormant: fitting.filter(({ id }) => !shown.has(id)),
    unfit: edits.filter((edit) => !fits(edit)),
  };
}

export const editedContent = (view: ReviewView, { values }: Typing): FormReading => readEdits(view, values);
