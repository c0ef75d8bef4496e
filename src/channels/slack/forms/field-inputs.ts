import type { InputBlock, KnownBlock } from '@slack/types';
import type { Field } from '../../../gate/content/feedback/fields.ts';
import { readFields } from '../../../gate/content/feedback/read-fields.ts';
import { sha256 } from '../../../gate/content/json.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { draftFields } from '../../../present/draft.ts';
import type { FormValues } from '../../../present/read-answer.ts';
import { editableFields, type FormField } from '../../../present/review-form.ts';
import { headed } from '../card/sections.ts';
import { line, paragraph, richText, span } from '../rich-text.ts';
import { option, plain, unescapeMarkup } from '../text.ts';
import { boxesOf, textBox, VALUE, type SubmittedView } from './form.ts';
import { typedTexts } from './restore-text.ts';

/** An input takes 3,000 characters. The difference is room to write. */
export const FIELD_LENGTH = 2400;
const MOST_FIELDS = 50;
const MOST_LOCKED = 8;
/** Of a view's 250 kB, which must also hold what a person typed into a text that has since changed. */
const MOST_BYTES = 80_000;
const FIELD = 'field:';
const UNSAVED = 'unsaved';
const KEEP_ALL = 'keep';

const fieldsOf = (view: ReviewView): FormField[] =>
  editableFields(view, FIELD_LENGTH).filter(({ kind }) => kind !== 'toggle');

/** Slack keeps what an input holds for as long as its id stays, so the id changes exactly when the text does. */
export const blockIdOf = ({ path, label, value }: Field): string =>
  FIELD + sha256(JSON.stringify([path, label, value])).slice(0, 16);

export function prefilledTexts(view: ReviewView): Map<string, string> {
  return new Map(fieldsOf(view).map((field) => [blockIdOf(field), field.value]));
}

export function fitsEditForm(view: ReviewView): boolean {
  return (
    fieldsOf(view).length <= MOST_FIELDS && Buffer.byteLength(JSON.stringify(fieldInputs(view))) <= MOST_BYTES
  );
}

/** Locked fields are only named, with their start: all of them can be read on the card. */
function lockedFields(view: ReviewView): KnownBlock[] {
  const locked = draftFields(view).filter((field) => field.locked);
  const lines = locked
    .slice(0, MOST_LOCKED)
    .map(({ label, text }) => line(span(`🔒 ${oneLine(label, 80)}: `, 'label'), oneLine(text, 150)));
  const rest = locked.length - lines.length;
  return richText(rest > 0 ? [...lines, line(span(`and ${rest} more, on the card`, 'aside'))] : lines);
}

export function fieldInputs(view: ReviewView): KnownBlock[] {
  const inputs = fieldsOf(view).map((field): InputBlock => {
    const { label, hint, value, multiline } = field;
    return {
      type: 'input',
      block_id: blockIdOf(field),
      label: plain(label, 200),
      optional: true,
      element: textBox({ multiline, ...(value !== '' && { initial_value: value }) }),
      ...(hint && { hint: plain(hint) }),
    };
  });
  return [...lockedFields(view), ...inputs];
}

/** What the person had typed into fields that are gone, so that they can copy from it. */
export function unsavedText(form: SubmittedView, still: KnownBlock[]): KnownBlock[] {
  const typed = typedTexts(form);
  const lost = boxesOf(form).flatMap(({ id, label, initial }) => {
    const text = typed.get(id) ?? '';
    const edited = text !== '' && readFields(initial, { f0: text }).content !== initial;
    return id.startsWith(FIELD) && edited && !still.some((block) => block.block_id === id)
      ? [line(span(unescapeMarkup(label), 'aside')), paragraph('preformatted', text)]
      : [];
  });
  const earlier = form.blocks.filter((block) => block.block_id?.startsWith(UNSAVED)).slice(-1);
  return [
    ...earlier,
    ...richText(headed('What you had typed, to copy from', lost), `${UNSAVED}:${form.hash}`),
  ];
}

type FieldReading =
  | { values: FormValues['fields'] }
  | { errors: Record<string, string> }
  /** The person has to answer this before the form can be read. */
  | { question: InputBlock };

/** Slack may return an untouched input exactly as it returns a cleared one, so an empty field is never guessed at. */
export function readFieldInputs(
  view: ReviewView,
  form: SubmittedView,
  typed: Map<string, string>,
): FieldReading {
  const editable = fieldsOf(view);
  const textOf = (field: Field): string => typed.get(blockIdOf(field)) ?? '';
  const emptied = editable.filter((field) => field.value.trim() !== '' && textOf(field).trim() === '');
  const questionId = `emptied:${sha256(emptied.map(blockIdOf).join()).slice(0, 16)}`;
  const entry = form.state.values[questionId]?.[VALUE];
  const answer = (entry?.selected_options ?? [entry?.selected_option]).flatMap((one) => one?.value ?? []);
  if (emptied.length > 0 && answer.length === 0) return { question: askAbout(emptied, questionId) };
  if (answer.includes(KEEP_ALL) && answer.length > 1) {
    return { errors: { [questionId]: 'Choose the fields to empty, or keep them all, but not both.' } };
  }

  const valueOf = (field: FormField): string | null =>
    emptied.includes(field) && !answer.includes(field.id) ? null : textOf(field);
  return { values: Object.fromEntries(editable.map((field) => [field.id, valueOf(field)])) };
}

function askAbout(emptied: Field[], id: string): InputBlock {
  const one = emptied.length === 1;
  const options = [
    ...emptied.map((field) => option(`Empty ${field.label}`, field.id)),
    option(one ? 'Keep it as it was' : 'Keep them all as they were', KEEP_ALL),
  ];
  const type = one ? 'radio_buttons' : options.length <= 10 ? 'checkboxes' : 'multi_static_select';
  return {
    type: 'input',
    block_id: id,
    label: plain(
      one
        ? 'A field came back empty. Did you mean that?'
        : 'Some fields came back empty. Which did you mean?',
    ),
    ...(!one && { hint: plain('A field that you do not choose keeps its text.') }),
    element: { type, action_id: VALUE, options },
  };
}
