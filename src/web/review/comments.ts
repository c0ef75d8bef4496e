import type { ReviewView } from '../../gate/review/view.ts';
import { draftFields } from '../../present/draft.ts';
import { commentNotes } from '../../present/notes.ts';
import { DEFAULT_SEVERITY, type ReviewForm } from '../../present/review-form.ts';
import { markup, options, verbatim, type Child } from '../markup/markup.ts';
import type { NewComment, PostedForm } from './form.ts';
import { noteRow } from './sections.ts';

const BLANK: NewComment = { severity: DEFAULT_SEVERITY, text: '', field: '', quote: '', at: '' };

/** The open objections, each with the choices that settle or repeat it. */
export function objectionsCard({ objections }: ReviewForm, posted: PostedForm, url: string): Child {
  const rows = objections.map(({ note, choices }) => {
    const chosen = posted.objections[note.id] || choices[0]?.value;
    const radios = choices.map(
      ({ value, label }) =>
        markup`<label><input type="radio" name="objection-${note.id}" value="${value}"${value === chosen && ' checked'}>${label}</label>`,
    );
    return noteRow(
      note,
      url,
      markup`<fieldset class="inline"><legend class="unseen">Objection ${note.id}</legend>${radios}</fieldset>`,
    );
  });
  return markup`<section class="card" id="objections"><h2>Open objections <span class="soft">Nothing is approved over one.</span></h2>
<ul class="rows">${rows}</ul>
<label class="labelled waiver">Why waive it?<input name="waive-reason" value="${verbatim(posted.waiveReason)}"></label>
</section>`;
}

/** The other comments, and the person's new ones. */
export function commentsCard(
  view: ReviewView,
  { severities }: ReviewForm,
  posted: PostedForm,
  url: string,
): Child {
  const earlier = commentNotes(view, false).map((note) => noteRow(note, url));
  const anchors = [
    ['', 'The whole draft'] as const,
    ...draftFields(view).map(({ id, label }) => [id, label] as const),
  ];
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
<label class="labelled">About<select name="comment-field">${options(anchors, field)}</select></label>
<label class="labelled whole">Quoted words <span class="soft">(optional)</span><textarea name="comment-quote" rows="1" dir="auto">\n${verbatim(quote)}</textarea></label>
<input type="hidden" name="comment-at" value="${verbatim(at)}"><button type="button" class="quiet whole" data-remove hidden>Remove</button>
</div>`;
  const typed = posted.step === 'add-comment' ? [...posted.comments, BLANK] : posted.comments;
  return markup`<section class="card" id="comments">
<div class="top"><h2>Comments</h2><button id="add-comment" name="step" value="add-comment" data-key="c" formnovalidate formaction="${url}#comments">Add a comment</button></div>
<p class="soft" id="select-hint" hidden>Select words in the draft to comment on them.</p>
${earlier.length > 0 && markup`<ul class="rows">${earlier}</ul>`}<div id="new-comments">${typed.map(inputs)}</div><template id="blank-comment">${inputs(BLANK)}</template>
</section>`;
}
