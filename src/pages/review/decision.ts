import type { ReviewView } from '../../gate/review/view.ts';
import { markup, verbatim, type Child } from '../markup.ts';
import type { ReviewForm } from './form.ts';

export const CHOICES = [
  { value: 'approve', label: 'Approve', key: 'a' },
  { value: 'request-changes', label: 'Request changes', key: 'r' },
  { value: 'reject', label: 'Reject', key: 'x' },
  { value: 'comment', label: 'Comment only', key: 'm' },
] as const;

/** A decision takes a choice and then the button, so a mail scanner that presses buttons decides nothing. */
export function decision({ needsReason, comments }: ReviewView, form: ReviewForm, showsKeys: boolean): Child {
  const choices = CHOICES.map(
    ({ value, label, key }) =>
      markup`<label class="choice"><input type="radio" name="choice" value="${value}" data-key="${key}" required${value === form.choice && ' checked'}><span>${label}</span>${showsKeys && markup`<kbd class="keys" aria-hidden="true" hidden>${key}</kbd>`}</label>`,
  );
  const open = comments.filter((comment) => comment.open).length;
  return markup`<section class="card" id="decision">
<fieldset><legend><h2>Your decision</h2></legend>${choices}</fieldset>
${open > 0 && markup`<p class="soft"><a href="#objections">${open} open ${open === 1 ? 'objection' : 'objections'}</a> to settle before approving.</p>`}
<label class="labelled">Reason <span class="soft">${needsReason ? '(needed to approve over the block)' : '(optional)'}</span><textarea name="reason" rows="2" dir="auto">\n${verbatim(form.reason)}</textarea></label>
<button id="send" class="primary" name="step" value="send">Send decision</button>
${showsKeys && markup`<p class="keys soft" hidden><kbd>Ctrl</kbd> <kbd>Enter</kbd> sends</p>`}
</section>`;
}
