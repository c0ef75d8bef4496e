import type { KnownBlock, ModalView } from '@slack/types';
import type { Person } from '../../../gate/review/person.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import {
  filledComments,
  readAnswer,
  type FormValues,
  type SubmissionBody,
} from '../../../present/read-answer.ts';
import { editableFields, reviewForm } from '../../../present/review-form.ts';
import { noteParagraph } from '../card/sections.ts';
import { richText, textBlocks } from '../rich-text.ts';
import { plain } from '../text.ts';
import { readVersionRef } from '../version-ref.ts';
import {
  commentCount,
  commentInputs,
  emptyComment,
  OBJECTION,
  objectionInputs,
  readComments,
  WAIVER,
} from './comment-inputs.ts';
import {
  blockIdOf,
  FIELD_LENGTH,
  fieldInputs,
  prefilledTexts,
  readFieldInputs,
  unsavedText,
} from './field-inputs.ts';
import {
  chosenIn,
  formFrame,
  FORMS,
  noticeView,
  optionOf,
  VALUE,
  warning,
  type SubmittedView,
} from './form.ts';
import { REASON, reasonInput, topFindings } from './reason-form.ts';
import { typedTexts } from './restore-text.ts';

const DECISION = 'decision:';
const WARNING = 'warning:';
const WARNING_NOTES = 'warning-notes:';

/** How an open form is drawn again. What the person has entered stays. */
export interface Redrawing {
  form: SubmittedView;
  addComment?: boolean;
  question?: KnownBlock[];
}

export function editForm(view: ReviewView, person: Person, version: string, again?: Redrawing): ModalView {
  const model = reviewForm(view, person, FIELD_LENGTH);
  const form = again?.form;
  const changed = form !== undefined && readVersionRef(form.private_metadata)?.seen.hash !== view.seen.hash;
  const editor = view.editors.at(-1) ?? 'Someone';
  const inputs = fieldInputs(view);
  const divider = { type: 'divider' } as const;
  return {
    ...formFrame(
      FORMS.edit,
      version,
      model.fields.length > 0 ? 'Edit and decide' : 'Comment and decide',
      'Submit',
    ),
    blocks: [
      ...(changed
        ? warning(
            `${editor} changed the text while you had it open. Nothing was saved. Here is the current text.`,
          )
        : []),
      ...richText(topFindings(view)),
      ...inputs,
      ...(form ? unsavedText(form, inputs) : []),
      ...objectionInputs(model),
      divider,
      ...commentInputs(view, model, (form ? commentCount(form) : 1) + (again?.addComment ? 1 : 0), form),
      divider,
      ...(again?.question ? questionsIn(again.form, again.question) : []),
      {
        type: 'input',
        // A new text takes a new decision, and no choice is made for the person.
        block_id: DECISION + view.seen.hash,
        label: plain('Decision'),
        ...(changed && { hint: plain('The text has changed. Read it above, then choose again.') }),
        element: { type: 'radio_buttons', action_id: VALUE, options: model.decisions.map(optionOf) },
      },
      reasonInput(view, REASON, false),
    ],
  };
}

/** A warning and a question about emptied fields each keep the other, so that they are not asked in turn for ever. */
function questionsIn(form: SubmittedView, question: KnownBlock[]): KnownBlock[] {
  const other = question[0]?.block_id?.startsWith(WARNING) ? /^emptied:/ : /^warning(-notes)?:/;
  return [...form.blocks.filter((block) => other.test(block.block_id ?? '')), ...question];
}

/** Takes the place of a form of which only the comments could be kept. */
export function commentsKeptView(view: ReviewView, form: SubmittedView): ModalView {
  const words = `${view.statusText} Your comments were added to that. Your edits and your decision were not.`;
  const notice = noticeView('Comments added', words);
  return { ...notice, blocks: [...notice.blocks, ...unsavedText(form, [])] };
}

/** The input under which a refusal is shown. Every form has one. */
export function errorBlockOf(form: SubmittedView): string {
  return form.blocks.find((block) => block.block_id?.startsWith(DECISION))?.block_id ?? REASON;
}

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
  const typed = typedTexts(form, prefilledTexts(view));
  const fields = readFieldInputs(view, form, typed);
  if ('question' in fields) return { question: [fields.question] };
  if (!('values' in fields)) return fields;

  const decision = chosenIn(form, errorBlockOf(form));
  const values: FormValues = {
    fields: fields.values,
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
  const blockIds = new Map(editableFields(view, FIELD_LENGTH).map((field) => [field.id, blockIdOf(field)]))
    .set('waiveReason', WAIVER)
    .set('comments', emptyComment(view, form, typed) ?? errorBlockOf(form));
  const errors = Object.entries(reading.problems).map(
    ([input, problem]) => [blockIds.get(input) ?? errorBlockOf(form), problem] as const,
  );
  return { errors: Object.fromEntries(errors) };
}
