import { labelOf } from '../../gate/content/pointer.ts';
import { SEVERITIES, type Severity } from '../../gate/gate.ts';
import { samePerson, type Person } from '../../gate/review/person.ts';
import type { ReviewView, ShownComment } from '../../gate/review/view.ts';
import { markup, options, prose, verbatim, type Child } from '../markup/markup.ts';
import { shownFields } from './draft.ts';
import type { NewComment, ReviewForm } from './form.ts';

const BLANK: NewComment = { severity: 'minor', text: '', field: '', quote: '' };
const SEVERITY: Record<Severity, { tone: string; label: string }> = {
  blocker: { tone: 'bad', label: 'Blocker: must change' },
  major: { tone: 'wary', label: 'Major: should change' },
  minor: { tone: '', label: 'Minor: could change' },
  nit: { tone: '', label: 'Nit: a small thing' },
};

function comment(view: ReviewView, shown: ShownComment, controls?: Child): Child {
  const { id, severity, by, text, anchor, round, settled } = shown;
  const facts = [
    by,
    anchor?.path && `on ${labelOf(anchor.path)}`,
    round !== view.round && `round ${round}`,
    id,
  ];
  return markup`<li><span class="tag ${settled ? '' : SEVERITY[severity].tone}">${severity}</span>
<span class="soft">${facts.filter(Boolean).join(' · ')}</span>
${anchor?.quote ? markup`<blockquote class="text">${prose(anchor.quote)}</blockquote>` : undefined}
<p class="text">${prose(text)}</p>
${settled && markup`<p class="soft">Settled: ${settled.how} by ${settled.by}${settled.reason ? `: ${settled.reason}` : '.'}</p>`}
${controls}</li>`;
}

/** The blockers and majors that still stand. With a `form`, each can be settled or repeated. */
export function objections(view: ReviewView, person: Person, form: ReviewForm | undefined): Child {
  const open = view.comments.filter((one) => one.open);
  if (open.length === 0) return undefined;

  function controls({ id, author, round }: ShownComment): Child {
    const answersOwn = round < view.round && samePerson(author, person);
    const choices = answersOwn
      ? { '': 'Settled by my decision', repeat: 'Still stands', waive: 'Waive' }
      : { '': 'Still open', resolve: 'Resolved', waive: 'Waive' };
    const chosen = form?.objections.get(id) ?? '';
    return markup`<fieldset class="inline"><legend class="unseen">Objection ${id}</legend>${Object.entries(
      choices,
    ).map(
      ([value, label]) =>
        markup`<label><input type="radio" name="objection-${id}" value="${value}"${value === chosen && ' checked'}>${label}</label>`,
    )}</fieldset>`;
  }

  return markup`<section class="card" id="objections"><h2>Open objections <span class="soft">Nothing is approved over one.</span></h2>
<ul class="rows">${open.map((one) => comment(view, one, form && controls(one)))}</ul>
${form && markup`<label class="labelled waiver">Why waive it?<input name="waive-reason" value="${verbatim(form.waiveReason)}"></label>`}
</section>`;
}

/** The other comments. With a `form`, also the person's new ones. */
export function comments(view: ReviewView, url: string, form: ReviewForm | undefined): Child {
  const others = view.comments.filter((one) => !one.open).map((one) => comment(view, one));
  const list = others.length > 0 && markup`<ul class="rows">${others}</ul>`;
  if (!form) return list && markup`<section class="card"><h2>Comments</h2>${list}</section>`;

  const places = [
    ['', 'The whole draft'] as const,
    ...shownFields(view).map(({ id, label }) => [id, label] as const),
  ];
  const severities = SEVERITIES.map((one) => [one, SEVERITY[one].label] as const);
  const inputs = ({
    severity,
    text,
    field,
    quote,
  }: NewComment): Child => markup`<div class="new-comment" role="group" aria-label="New comment">
<label class="labelled whole">Comment<textarea name="comment-text" rows="2" dir="auto">\n${verbatim(text)}</textarea></label>
<label class="labelled">Severity<select name="comment-severity">${options(severities, severity)}</select></label>
<label class="labelled">About<select name="comment-field">${options(places, field)}</select></label>
<label class="labelled whole">Quoted words <span class="soft">(optional)</span><textarea name="comment-quote" rows="1" dir="auto">\n${verbatim(quote)}</textarea></label>
<button type="button" class="quiet whole" data-remove hidden>Remove</button>
</div>`;
  const typed = form.step === 'add-comment' ? [...form.comments, BLANK] : form.comments;
  return markup`<section class="card" id="comments">
<div class="top"><h2>Comments</h2><button id="add-comment" name="step" value="add-comment" data-key="c" formnovalidate formaction="${url}#comments">Add a comment</button></div>
<p class="soft" id="select-hint" hidden>Select words in the draft to comment on them.</p>
${list}<div id="new-comments">${typed.map(inputs)}</div><template id="blank-comment">${inputs(BLANK)}</template>
</section>`;
}
