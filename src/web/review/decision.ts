import type { ReviewView } from '../../gate/review/view.ts';
import { counted } from '../../gate/text/format.ts';
import { markup, verbatim, type Child } from '../markup/markup.ts';
import type { ReviewForm } from './form.ts';

export const CHOICES = [
  { value: 'approve', label: 'Approve', key: 'a' },
  { value: 'request-changes', label: 'Request changes', key: 'r' },
  { value: 'reject', label: 'Reject', key: 'x' },
  { value: 'comment', label: 'Comment only', key: 'm' },
] as const;

function toSettle({ comments }: ReviewView): Child {
  const { length } = comments.filter(({ open }) => open);
  return (
    length > 0 &&
    markup`<p class="soft"><a href="#objections">${counted(length, 'open objection')}</a> to settle before approving.</p>`
  );
}

function reasonInput({ needsReason }: ReviewView, { reason }: ReviewForm): Child {
  return markup`<label class="labelled">Reason <span class="soft">${needsReason ? '(needed to approve over the block)' : '(optional)'}</span><textarea name="reason" rows="2" dir="auto">\n${verbatim(reason)}</textarea></label>`;
}

/** One press a draft, for someone who has shown already that they are no mail scanner. */
export function quickDecision(view: ReviewView, form: ReviewForm, skip: string): Child {
  const reason = reasonInput(view, form);
  const declining = form.choice !== '' && form.choice !== 'approve';
  return markup`<section class="card" id="quick" aria-label="Your decision">${toSettle(view)}
<div class="actions"><button id="send" class="primary approves" name="act" value="approve">Approve</button><a class="button" href="${skip}" data-key="n">Skip</a></div>
${view.needsReason && reason}
<details${declining && ' open'}><summary data-key="x r m">Reject or send back</summary>${!view.needsReason && reason}
<div class="actions"><button name="act" value="reject">Reject</button><button name="act" value="request-changes">Request changes</button><button name="act" value="comment">Comment only</button></div></details>
<p class="keys soft" hidden><kbd>Ctrl</kbd> <kbd>Enter</kbd> approves</p>
</section>`;
}

/** A decision takes a choice and then the button, so a mail scanner that presses buttons decides nothing. */
export function decision(view: ReviewView, form: ReviewForm, showsKeys: boolean): Child {
  const choices = CHOICES.map(
    ({ value, label, key }) =>
      markup`<label class="choice"><input type="radio" name="choice" value="${value}" data-key="${key}" required${value === form.choice && ' checked'}><span>${label}</span>${showsKeys && markup`<kbd class="keys" aria-hidden="true" hidden>${key}</kbd>`}</label>`,
  );
  return markup`<section class="card" id="decision">
<fieldset><legend><h2>Your decision</h2></legend>${choices}</fieldset>
${toSettle(view)}${reasonInput(view, form)}
<button id="send" class="primary" name="step" value="send">Send decision</button>
${showsKeys && markup`<p class="keys soft" hidden><kbd>Ctrl</kbd> <kbd>Enter</kbd> sends</p>`}
</section>`;
}
