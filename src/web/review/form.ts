import type { Field } from '../../gate/content/feedback/fields.ts';
import { asReturned, readFields, type FormReading } from '../../gate/content/feedback/read-fields.ts';
import { sha256 } from '../../gate/content/json.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { REVEALED, revealHidden } from '../../gate/text/reveal.ts';
import { DEFAULT_SEVERITY, editableFields } from '../../present/review-form.ts';

/** Bounds how much spelling out hidden characters may add to a form. */
const MAX_SPELT_GROWTH = 4000;
/** As many as a draft can have fields. Anyone can post a form, so it also bounds the work of reading one. */
const MAX_INPUTS = 1000;

export interface NewComment {
  severity: string;
  text: string;
  /** A field's id, or `''` for the whole draft. */
  field: string;
  quote: string;
  /** Where on the page the quote was selected, within its field. */
  at: string;
}

/** All that a person has put into the review page, as they typed it. */
export interface PostedForm {
  /** The version that the page showed. */
  version: string;
  /** The fields that the person changed, each with a digest of what it was prefilled with. */
  edits: { id: string; value: string; was: string }[];
  comments: NewComment[];
  /** `resolve`, `waive` or `repeat`, by objection. */
  objections: Record<string, string>;
  waiveReason: string;
  reason: string;
  choice: string;
  /** The button that was pressed. Only `send` can decide. */
  step: string;
  /** Names the text about which the page has given its warning. */
  warned: string;
  /** The ids of the remarks over which the person lets someone else's approval through. */
  confirms: string[];
}

/** An input spells out hidden characters too, so that they can be deleted, unless that could not be undone exactly. */
export function inputValue({ value }: Pick<Field, 'value'>): string {
  const spelt = revealHidden(value);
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

/** A digest that ignores what a browser changes in an untouched input, such as line ends. */
export const digestOf = (text: string): string => sha256(asReturned(text)).slice(0, 20);

export function readForm(posted: URLSearchParams): PostedForm {
  const values = new Map(posted);
  const one = (name: string): string => values.get(name) ?? '';
  const [severities, anchors, quotes, offsets] = ['severity', 'field', 'quote', 'at'].map((part) =>
    posted.getAll(`comment-${part}`),
  );
  return {
    version: one('version'),
    edits: [...values]
      .filter(([name]) => /^f\d{1,4}$/.test(name))
      .slice(0, MAX_INPUTS)
      .map(([id, value]) => ({ id, value, was: one(`was-${id}`) }))
      .filter(({ value, was }) => digestOf(value) !== was),
    comments: posted
      .getAll('comment-text')
      .slice(0, MAX_INPUTS)
      .map((text, index) => ({
        text,
        severity: severities?.[index] ?? DEFAULT_SEVERITY,
        field: anchors?.[index] ?? '',
        quote: quotes?.[index] ?? '',
        at: offsets?.[index] ?? '',
      })),
    objections: Object.fromEntries(
      [...values].flatMap(([name, how]) =>
        name.startsWith('objection-') ? [[name.slice('objection-'.length), how]] : [],
      ),
    ),
    waiveReason: one('waive-reason'),
    reason: one('reason'),
    // In a campaign, one button both chooses and sends.
    choice: one('act') || one('choice'),
    step: one('act') ? 'send' : one('step'),
    warned: one('warned'),
    confirms: one('confirms').split(' ').filter(Boolean),
  };
}

/** The edits whose fields still hold what the person started from. The others would undo somebody else's work. */
export function fittingEdits(view: ReviewView, form: PostedForm): Map<string, string> {
  const digests = new Map(editableFields(view).map((field) => [field.id, digestOf(inputValue(field))]));
  return new Map(
    form.edits.filter(({ id, was }) => was === digests.get(id)).map(({ id, value }) => [id, value]),
  );
}

/** What was typed, by field id, with the characters that were spelt out turned back. */
export function fieldValues(view: ReviewView, typed: Map<string, string>): Record<string, string> {
  const edited = editableFields(view).filter(({ id }) => typed.has(id));
  return Object.fromEntries(edited.map((field) => [field.id, restoreHidden(field, typed.get(field.id)!)]));
}

export function editedContent(view: ReviewView, typed: Map<string, string>): FormReading {
  return readFields(view.content, fieldValues(view, typed), view);
}
