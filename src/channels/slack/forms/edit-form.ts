import type { KnownBlock, ModalView } from '@slack/types';
import { textHtmlMismatch } from '../../../gate/content/html/bodies.ts';
import type { Person } from '../../../gate/review/person.ts';
import type { Submission } from '../../../gate/review/submission.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { findingPassages, isEditable } from '../card/topics.ts';
import { richText, take } from '../rich-text.ts';
import { option, plain } from '../text.ts';
import { readVersionRef } from '../version-ref.ts';
import { commentCount, commentInputs, readComments } from './comment-inputs.ts';
import { fieldInputs, prefilledTexts, readFieldInputs, unsavedText } from './field-inputs.ts';
import { chosenIn, FORMS, noticeView, textBox, VALUE, warning, type SubmittedView } from './form.ts';
import { objectionInputs, readObjections, WAIVER } from './objection-inputs.ts';
import { REASON } from './reason-form.ts';
import { typedTexts } from './restore-text.ts';

const DECISION = 'decision:';
const ONE_SIDED = 'one-sided';
const DECISIONS = [
  option('Approve', 'approve', 'You approve the text, with any edits that you made.'),
  option(
    'Request changes',
    'request-changes',
    'The agent gets your comments and edits, and may send a new draft.',
  ),
  option('Decide later', 'none', 'Saves your edits and comments. A blocker or major requests changes.'),
];

export type Act = Omit<Submission, 'id' | 'person' | 'seen'>;

/** How an open form is drawn again. What the person has entered stays. */
export interface Redrawing {
  form: SubmittedView;
  addComment?: boolean;
  question?: KnownBlock;
}

export function editForm(view: ReviewView, person: Person, version: string, again?: Redrawing): ModalView {
  const form = again?.form;
  const changed = form !== undefined && readVersionRef(form.private_metadata)?.seen.hash !== view.seen.hash;
  const editor = view.editors.at(-1) ?? 'Someone';
  const inputs = fieldInputs(view);
  const divider = { type: 'divider' } as const;
  const reason: KnownBlock = {
    type: 'input',
    block_id: REASON,
    label: plain('Reason for approving over the block'),
    hint: plain('Needed only to approve. It is recorded with your name.'),
    optional: true,
    element: textBox(),
  };
  return {
    type: 'modal',
    callback_id: FORMS.edit,
    private_metadata: version,
    title: plain(isEditable(view) ? 'Edit and decide' : 'Comment and decide'),
    submit: plain('Submit'),
    close: plain('Cancel'),
    blocks: [
      ...(changed
        ? warning(
            `${editor} changed the text while you had it open. Nothing was saved. Here is the current text.`,
          )
        : []),
      ...richText(take(findingPassages(view.findings), 1500)[0]),
      ...inputs,
      ...(form ? unsavedText(form, inputs) : []),
      ...objectionInputs(view, person),
      divider,
      ...commentInputs(view, (form ? commentCount(form) : 1) + (again?.addComment ? 1 : 0)),
      divider,
      ...(again?.question ? questionsIn(again.form, again.question) : []),
      {
        type: 'input',
        // A new text takes a new decision, and no choice is made for the person.
        block_id: DECISION + view.seen.hash,
        label: plain('Decision'),
        ...(changed && { hint: plain('The text has changed. Read it above, then choose again.') }),
        element: { type: 'radio_buttons', action_id: VALUE, options: DECISIONS },
      },
      ...(view.needsReason ? [reason] : []),
    ],
  };
}

/** A new question keeps the answered one of the other kind, so that the two are not asked in turn for ever. */
function questionsIn(form: SubmittedView, question: KnownBlock): KnownBlock[] {
  const other = question.block_id === ONE_SIDED ? 'emptied:' : ONE_SIDED;
  return [...form.blocks.filter((block) => block.block_id?.startsWith(other)), question];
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

type EditReading = { act: Act } | { errors: Record<string, string> } | { question: KnownBlock };

/** `view` must hold the text that the form was drawn from. */
export function readEditForm(view: ReviewView, form: SubmittedView): EditReading {
  const typed = typedTexts(form, prefilledTexts(view));
  const read = readFieldInputs(view, form, typed);
  if (!('content' in read)) return read;

  const decision = chosenIn(form, errorBlockOf(form));
  if (decision === undefined) return { errors: { [errorBlockOf(form)]: 'Choose a decision.' } };
  const settled = readObjections(view, form, typed);
  if (settled.waive?.reason === '') return { errors: { [WAIVER]: 'Say why it is waived.' } };
  const verdict = decision === 'approve' || decision === 'request-changes' ? decision : undefined;
  const oneSided = verdict === 'approve' && textHtmlMismatch(view.original, read.content);
  if (oneSided && !form.blocks.some((block) => block.block_id === ONE_SIDED)) {
    const [words] = warning(`Not yet approved. ${oneSided} Or submit again to approve it as it is.`);
    return { question: { ...words!, block_id: ONE_SIDED } };
  }
  const reason = verdict === 'approve' ? typed.get(REASON) : undefined;
  return {
    act: { verdict, reason, content: read.content, comments: readComments(view, form, typed), ...settled },
  };
}
