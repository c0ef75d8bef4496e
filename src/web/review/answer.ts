import type { Desk, FollowedLink } from '../../gate/channel.ts';
import { textHtmlMismatch } from '../../gate/content/html/bodies.ts';
import { hashJson, sameJson } from '../../gate/content/json.ts';
import type { Severity } from '../../gate/gate.ts';
import type { Refusal } from '../../gate/review/events.ts';
import type { Submission } from '../../gate/review/submission.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { versionOf } from '../../gate/service/links.ts';
import { CHOICES } from './decision.ts';
import { editedContent, fieldsOf, fittingEdits, restoreHidden, type ReviewForm } from './form.ts';

/** Matches no version, so the gate takes the submission only as the repeat of one that it has. */
const OUTDATED = { stage: -1, hash: '' };

interface Answered {
  view: ReviewView;
  refusal?: Refusal;
  /** The decision came too late, but its comments joined the next round. */
  commentsKept?: boolean;
}

function commentsOf(view: ReviewView, form: ReviewForm): NonNullable<Submission['comments']> {
  const fields = fieldsOf(view);
  return form.comments
    .filter(({ text }) => text.trim() !== '')
    .map(({ severity, text, field: id, quote }) => {
      const words = quote.replaceAll('\r\n', '\n').trim();
      const field =
        fields.find((one) => one.id === id) ??
        (words ? fields.find(({ value }) => value.includes(words)) : undefined);
      const anchor = field
        ? { path: field.path, quote: restoreHidden(field, words) }
        : words
          ? { path: '', quote: words }
          : undefined;
      return { severity: severity as Severity, text, anchor };
    });
}

/** Turns a posted form into one submission. `id` is the same when the same form is posted again. */
export async function answer(
  desk: Desk,
  { view, person, current }: FollowedLink,
  form: ReviewForm,
  id: string,
): Promise<Answered> {
  const invalid = (message: string): Answered => ({ view, refusal: { code: 'invalid', message } });
  const choice = CHOICES.find(({ value }) => value === form.choice)?.value;
  if (!choice || form.step !== 'send')
    return invalid('Choose Approve, Request changes, Reject or Comment only, then send.');

  const fresh = current && form.version === versionOf(view);
  const typed = fittingEdits(view, form);
  if (fresh && typed.size < form.edits.length)
    return invalid('A field that you changed is locked, or is not part of this draft.');
  const { content, problems } = editedContent(view, fresh ? typed : new Map());
  if (problems) return invalid('A field cannot be read. Mend it, then send again.');
  if (
    fresh &&
    view.open &&
    choice === 'approve' &&
    textHtmlMismatch(view.original, content) &&
    form.warned !== hashJson(content)
  )
    return invalid('Read the warning below first.');

  const marked = (how: string): string[] =>
    [...form.objections].filter(([, chosen]) => chosen === how).map(([objection]) => objection);
  const comments = commentsOf(view, form);
  const [resolve, waived] = [marked('resolve'), marked('waive')];
  if (choice === 'comment') {
    // Without a decision, a reason has nothing to explain, so it is kept as a comment.
    if (form.reason.trim()) comments.push({ severity: 'minor', text: form.reason });
    if (!sameJson(content, view.content))
      return invalid('Edits go with a decision. Choose Approve or Request changes, or discard them.');
    if (comments.length + resolve.length + waived.length === 0)
      return invalid('There is nothing to send yet. Add a comment first.');
  }

  const common = { person, seen: fresh ? view.seen : OUTDATED, comments };
  const { refusal, view: after = view } = await desk.submit(view, {
    ...common,
    id,
    content,
    verdict: choice === 'comment' ? undefined : choice,
    reason: form.reason,
    resolve,
    repeat: marked('repeat'),
    waive: waived.length > 0 ? { ids: waived, reason: form.waiveReason } : undefined,
  });
  if (!refusal) return { view: after };

  const slower =
    current && refusal.code === 'ended' && after.status === 'changes-requested' && comments.length > 0;
  const late = slower ? await desk.submit(view, { ...common, id: `${id}:comments` }) : undefined;
  return { view: late?.view ?? after, refusal, commentsKept: late?.accepted ?? false };
}
