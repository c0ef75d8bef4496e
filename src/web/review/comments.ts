import type { ReviewView } from '../../gate/review/view.ts';
import { draftFields } from '../../present/draft.ts';
import { DEFAULT_SEVERITY, type AnswerInputs } from '../../present/review-form.ts';
import type { Note } from '../../present/section.ts';
import { markup, options, verbatim, type Child } from '../markup/markup.ts';
import { wordsIn, type Thread } from './draft/threads.ts';
import type { NewComment, PostedForm } from './form.ts';

const BLANK: NewComment = { severity: DEFAULT_SEVERITY, text: '', field: '', quote: '', at: '' };

/** The choices that settle or repeat a note, if it is an open objection. */
export function settlementChoices(
  { objections }: AnswerInputs,
  posted: PostedForm,
  { id = '' }: Note,
): Child {
  const choices = objections.find(({ note }) => note.id === id)?.choices;
  if (!choices) return undefined;
  const chosen = posted.objections[id] || choices[0]?.value;
  const radios = choices.map(
    ({ value, label }) =>
      markup`<label><input type="radio" name="objection-${id}" value="${value}"${value === chosen && ' checked'}>${label}</label>`,
  );
  return markup`<fieldset class="inline"><legend class="unseen">Objection ${id}</legend>${radios}</fieldset>`;
}

export interface CommentInputs {
  /** The person's new comments on words of the draft. */
  threads: Thread[];
  /** Their other new comments, below the rows of the earlier ones. */
  card(earlier: Child[]): Child;
}

export function commentInputs(
  view: ReviewView,
  { severities }: AnswerInputs,
  posted: PostedForm,
  url: string,
): CommentInputs {
  const fields = draftFields(view);
  const anchors = [['', 'The whole draft'] as const, ...fields.map(({ id, label }) => [id, label] as const)];
  const severityOptions = severities.map(({ value, label }) => [value, label] as const);
  const inputs = ({
    severity,
    text,
    field,
    quote,
    at,
  }: NewComment): Child => markup`<div class="new-comment" role="group" aria-label="New comment">
<label class="labelled whole">Comment<textarea name="comment-text" rows="2" dir="auto">\n${verbatim(text)}</textarea></label>
<label class="labelled">Severity<select name="comment-severity">${options(severityOptions, severity)}</select></label>
<label class="labelled anchor">About<select name="comment-field">${options(anchors, field)}</select></label>
<label class="labelled quote">Quoted words <span class="soft">(optional)</span><textarea name="comment-quote" rows="1" dir="auto">\n${verbatim(quote)}</textarea></label>
<input type="hidden" name="comment-at" value="${verbatim(at)}"><button type="button" class="quiet whole" data-remove hidden>Remove</button>
</div>`;

  const threads: Thread[] = [];
  const others: Child[] = [];
  for (const comment of posted.step === 'add-comment' ? [...posted.comments, BLANK] : posted.comments) {
    const field = fields.find(({ id }) => id === comment.field);
    const words = field && wordsIn(field, comment.quote.trim(), Number(comment.at) || 0);
    if (field && words) threads.push({ field, words, body: inputs(comment) });
    else others.push(inputs(comment));
  }
  return {
    threads,
    card: (earlier) => markup`<section class="card" id="comments">
<div class="top"><h2>Comments</h2><button id="add-comment" name="step" value="add-comment" data-key="c" formnovalidate formaction="${url}#comments">Add a comment</button></div>
<p class="soft" id="select-hint" hidden>Select words in the draft to comment on them.</p>
${earlier.length > 0 && markup`<ul class="rows">${earlier}</ul>`}<div id="new-comments">${others}</div><template id="blank-comment">${inputs(BLANK)}</template>
</section>`,
  };
}
