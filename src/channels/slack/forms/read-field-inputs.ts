import type { InputBlock } from '@slack/types';
import type { Field } from '../../../gate/content/feedback/fields.ts';
import { sha256 } from '../../../gate/content/json.ts';
import type { FormValues } from '../../../present/read-answer.ts';
import { option, plain } from '../text.ts';
import { UNSET } from './field-controls.ts';
import { blockIdOf } from './field-inputs.ts';
import { chosenIn, VALUE, type SubmittedView } from './form.ts';

const KEEP_ALL = 'keep';

type FieldReading =
  /** `emptied` has the paths of the fields that the person has said they meant to empty. */
  | { values: FormValues['fields']; emptied: string[] }
  | { errors: Record<string, string> }
  /** The person has to answer this before the form can be read. */
  | { question: InputBlock };

/** Slack may return an untouched input exactly as it returns a cleared one, so an empty field is never guessed at. */
export function readFieldInputs(
  fields: Field[],
  form: SubmittedView,
  typed: Map<string, string>,
): FieldReading {
  const blank = fields.filter(
    (field) => field.value.trim() !== '' && typed.get(blockIdOf(field))?.trim() === '',
  );
  const questionId = `emptied:${sha256(blank.map((field) => field.id + blockIdOf(field)).join()).slice(0, 16)}`;
  const entry = form.state.values[questionId]?.[VALUE];
  const answer = (entry?.selected_options ?? [entry?.selected_option]).flatMap((one) => one?.value ?? []);
  if (blank.length > 0 && answer.length === 0) return { question: askAbout(blank, questionId) };
  if (answer.includes(KEEP_ALL) && answer.length > 1) {
    return { errors: { [questionId]: 'Choose the fields to empty, or keep them all, but not both.' } };
  }

  function valueOf(field: Field): string | null {
    if (field.kind === 'toggle') return field.value;
    if (blank.includes(field) && !answer.includes(field.id)) return null;
    const id = blockIdOf(field);
    // Nobody can clear a menu or a date picker, so an empty one is untouched.
    const picked = chosenIn(form, id);
    return typed.get(id) ?? (picked === UNSET ? '' : (picked ?? null));
  }
  return {
    values: Object.fromEntries(fields.map((field) => [field.id, valueOf(field)])),
    emptied: blank.filter(({ id }) => answer.includes(id)).map(({ path }) => path),
  };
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
