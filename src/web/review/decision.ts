import type { ReviewView } from '../../gate/review/view.ts';
import { counted } from '../../gate/text/format.ts';
import type { Warning } from '../../present/read-answer.ts';
import type { AnswerInputs } from '../../present/review-form.ts';
import { hiddenInput, markup, prose, verbatim, type Child } from '../markup/markup.ts';
import type { PostedForm } from './form.ts';
import { noteRow } from './sections.ts';

const SHORTCUT_KEYS: Record<string, string> = {
  approve: 'a',
  'request-changes': 'r',
  reject: 'x',
  comment: 'm',
};

function toSettle({ objections }: AnswerInputs, { waiveReason }: PostedForm): Child {
  return (
    objections[0] &&
    markup`<p class="soft"><a href="#objection-${objections[0].note.id}">${counted(objections.length, 'open objection')}</a> to settle before approving.</p>
<label class="labelled waiver">Why waive it?<input name="waive-reason" value="${verbatim(waiveReason)}"></label>`
  );
}

function reasonInput({ reasonHint }: AnswerInputs, { reason }: PostedForm): Child {
  return markup`<label class="labelled">Reason<textarea name="reason" rows="2" dir="auto" aria-describedby="reason-hint">\n${verbatim(reason)}</textarea></label>
<p class="soft" id="reason-hint">${reasonHint}</p>`;
}

/** One press a draft, for someone who has shown already that they are no mail scanner. */
export function quickDecision(
  { needsReason }: ReviewView,
  form: AnswerInputs,
  posted: PostedForm,
  skip: string,
): Child {
  const reason = reasonInput(form, posted);
  const declining = posted.choice !== '' && posted.choice !== 'approve';
  const others = form.decisions
    .filter(({ value }) => value !== 'approve')
    .map(({ value, label }) => markup`<button name="act" value="${value}">${label}</button>`);
  return markup`<section class="card" id="quick" aria-label="Your decision">${toSettle(form, posted)}
<div class="actions"><button id="send" class="primary approves" name="act" value="approve">Approve</button><a class="button" href="${skip}" data-key="n">Skip</a></div>
${needsReason && reason}
<details${declining && ' open'}><summary data-key="x r m">Reject, request changes or decide later</summary>${!needsReason && reason}
<div class="actions">${others}</div></details>
<p class="keys soft" hidden><kbd>Ctrl</kbd> <kbd>Enter</kbd> approves</p>
</section>`;
}

/** A decision takes a choice and then the button, so a mail scanner that presses buttons decides nothing. */
export function decisionCard(form: AnswerInputs, posted: PostedForm, showsKeys: boolean): Child {
  const choices = form.decisions.map(
    ({ value, label, help }) =>
      markup`<label class="choice"><input type="radio" name="choice" value="${value}" aria-label="${label}" aria-describedby="help-${value}" data-key="${SHORTCUT_KEYS[value]}" required${value === posted.choice && ' checked'}><span>${label}</span>${showsKeys && markup`<kbd class="keys" aria-hidden="true" hidden>${SHORTCUT_KEYS[value]}</kbd>`}<small id="help-${value}">${help}</small></label>`,
  );
  return markup`<section class="card" id="decision">
<fieldset><legend><h2>Your decision</h2></legend><div class="choices">${choices}</div></fieldset>
<div class="sending">${toSettle(form, posted)}${reasonInput(form, posted)}
<button id="send" class="primary" name="step" value="send">Send decision</button></div>
${showsKeys && markup`<p class="keys soft" hidden><kbd>Ctrl</kbd> <kbd>Enter</kbd> sends</p>`}
</section>`;
}

/** Stands in for the decision. Its button is not `#send`, so a repeated Ctrl+Enter confirms nothing. */
export function confirmationCard(
  { text, notes, key }: Warning,
  form: AnswerInputs,
  posted: PostedForm,
  url: string,
): Child {
  const approves = posted.choice === 'approve';
  return markup`<section class="card asks" id="confirm" tabindex="-1" autofocus aria-labelledby="confirm-title">
<h2 id="confirm-title">${approves ? 'Not approved yet' : 'Not saved yet'}</h2><p role="alert">${prose(text)}</p>
${notes.length > 0 && markup`<ul class="rows">${notes.map((note) => noteRow(note, url))}</ul>`}
${hiddenInput('warned', key)}${hiddenInput('choice', posted.choice)}${toSettle(form, posted)}${reasonInput(form, posted)}
<div class="buttons"><button class="primary" name="step" value="send">${approves ? 'Approve anyway' : 'Save anyway'}</button>
<button name="step" value="reconsider" formnovalidate>Change my answer</button></div></section>`;
}
