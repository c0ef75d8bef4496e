import type { KnownBlock } from '@slack/types';
import type { Person } from '../../../gate/review/person.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import {
  filledComments,
  readAnswer,
  type FormValues,
  type SubmissionBody,
} from '../../../present/read-answer.ts';
import { noteParagraph } from '../card/sections.ts';
import { textBlocks } from '../rich-text.ts';
import { togglesIn } from '../version-ref.ts';
import { emptyComment, OBJECTION, readComments, WAIVER } from './comment-inputs.ts';
import { errorBlockOf, WARNING, WARNING_NOTES } from './edit-form.ts';
import { blockIdOf, FIELD_LENGTH, fieldsOf } from './field-inputs.ts';
import { chosenIn, inputIn, warning, type SubmittedView } from './form.ts';
import { isSetAside, leftoversIn } from './leftovers.ts';
import { readFieldInputs } from './read-field-inputs.ts';
import { REASON } from './reason-form.ts';
import { typedTexts } from './restore-text.ts';

/** The comments and the refusal in a form whose review no longer takes decisions. */
export function readLateWords(view: ReviewView, form: SubmittedView): SubmissionBody | undefined {
  const typed = typedTexts(form);
  const comments = filledComments(readComments(view, form, typed));
  if (view.status === 'changes-requested' && !view.laterRound && comments.length > 0) return { comments };
  const decision = chosenIn(form, errorBlockOf(form));
  const reason = typed.get(REASON);
  const reply = [reason, ...comments.map(({ text }) => text)].filter(Boolean).join('\n\n');
  if (decision === 'reject' || decision === 'request-changes') return { verdict: decision, reason: reply };
  return reply && decision !== 'approve' ? { comments, reason, reply } : undefined;
}

type EditReading =
  | { submission: SubmissionBody }
  | { errors: Record<string, string> }
  | { question: KnownBlock[] };

/** `view` must hold the text that the form was drawn from. */
export function readEditForm(view: ReviewView, person: Person, form: SubmittedView): EditReading {
  const editable = fieldsOf(view, togglesIn(form.private_metadata));
  // An earlier release drew some fields otherwise. The form is drawn afresh, and shows what was typed in them.
  if (!leftoversIn(form, editable.map(blockIdOf)).every(isSetAside)) return { question: [] };
  const typed = typedTexts(form, new Map(editable.map((field) => [blockIdOf(field), field.value])));
  const fields = readFieldInputs(editable, form, typed);
  if ('question' in fields) return { question: [fields.question] };
  if (!('values' in fields)) return fields;

  const decision = chosenIn(form, errorBlockOf(form));
  const values: FormValues = {
    fields: fields.values,
    emptied: fields.emptied,
    comments: readComments(view, form, typed),
    objections: Object.fromEntries(view.comments.map(({ id }) => [id, chosenIn(form, OBJECTION + id)])),
    waiveReason: typed.get(WAIVER) ?? '',
    // Forms of format 1 say `none`.
    decision: decision === 'none' ? 'comment' : decision,
    reason: typed.get(REASON) ?? '',
    warned: form.blocks.find(({ block_id: id }) => id?.startsWith(WARNING))?.block_id?.slice(WARNING.length),
  };
  const reading = readAnswer(view, person, values, FIELD_LENGTH);
  if ('submission' in reading) return reading;
  if ('warning' in reading) {
    const { text, notes, key } = reading.warning;
    const [words] = warning(`Nothing is saved yet. ${text} Submit again to go ahead.`);
    const said = textBlocks(notes.map((note) => noteParagraph(note)));
    const question = said.map((block, index) => ({ ...block, block_id: WARNING_NOTES + index }));
    return { question: [{ ...words!, block_id: WARNING + key }, ...question] };
  }
  const blockIds = new Map(editable.map((field) => [field.id, blockIdOf(field)]))
    .set('waiveReason', WAIVER)
    .set('comments', emptyComment(view, form, typed) ?? '');
  const errors = Object.entries(reading.problems).map(([input, problem]) => {
    const id = inputIn(form, blockIds.get(input) ?? '')?.block_id;
    return [id ?? errorBlockOf(form), problem] as const;
  });
  return { errors: Object.fromEntries(errors) };
}
