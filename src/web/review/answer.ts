import type { Desk, FollowedLink } from '../../gate/channel.ts';
import type { Severity } from '../../gate/gate.ts';
import type { Refusal } from '../../gate/review/events.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { versionOf } from '../../gate/service/links.ts';
import { draftFields } from '../../present/draft.ts';
import {
  filledComments,
  readAnswer,
  type FormValues,
  type SubmissionBody,
} from '../../present/read-answer.ts';
import { DECISIONS } from '../../present/review-form.ts';
import { fieldValues, fittingEdits, restoreHidden, type PostedForm } from './form.ts';

/** Matches no version, so the gate takes the submission only as the repeat of one that it has. */
const OUTDATED = { stage: -1, hash: '' };

interface Answered {
  view: ReviewView;
  refusal?: Refusal;
  /** The decision came too late, but its comments joined the next round. */
  commentsKept?: boolean;
}

function commentsOf(view: ReviewView, form: PostedForm): FormValues['comments'] {
  const fields = draftFields(view);
  return filledComments(form.comments).map(({ severity, text, field: id, quote }) => {
    const words = quote.replaceAll('\r\n', '\n').trim();
    const field =
      fields.find((one) => one.id === id) ?? fields.find((one) => words && one.text.includes(words));
    const anchor = { path: field?.path ?? '', quote: restoreHidden({ value: field?.text ?? '' }, words) };
    return { severity: severity as Severity, text, anchor: field || words ? anchor : undefined };
  });
}

/** The submission in a form that was drawn for the current text, or what to tell the person. */
function readPosted(
  { view, person }: Pick<FollowedLink, 'view' | 'person'>,
  form: PostedForm,
): SubmissionBody | string {
  const typed = fittingEdits(view, form);
  if (typed.size < form.edits.length)
    return 'A field that you changed is locked, or is not part of this draft.';
  const reading = readAnswer(view, person, {
    ...form,
    fields: fieldValues(view, typed),
    comments: commentsOf(view, form),
    decision: form.choice,
  });
  if ('submission' in reading) return reading.submission;
  if ('warning' in reading) return 'Read the warning below first.';
  return (
    reading.problems['decision'] ??
    reading.problems['waiveReason'] ??
    'A field cannot be read. Fix it, then send again.'
  );
}

/** Turns a posted form into one submission. `id` is the same when the same form is posted again. */
export async function answer(
  desk: Desk,
  { view, person, current }: FollowedLink,
  form: PostedForm,
  id: string,
): Promise<Answered> {
  const invalid = (message: string): Answered => ({ view, refusal: { code: 'invalid', message } });
  if (form.step !== 'send' || !DECISIONS.some(({ value }) => value === form.choice))
    return invalid('Choose a decision, then send.');
  const fresh = current && form.version === versionOf(view);
  const body = fresh ? readPosted({ view, person }, form) : { content: view.content };
  if (typeof body === 'string') return invalid(body);

  const seen = fresh ? view.seen : OUTDATED;
  const { refusal, view: after = view } = await desk.submit(view, { ...body, id, person, seen });
  if (!refusal) return { view: after };

  const comments = commentsOf(view, form);
  const slower =
    current && refusal.code === 'ended' && after.status === 'changes-requested' && comments.length > 0;
  const late = slower ? await desk.submit(view, { comments, id: `${id}:comments`, person, seen }) : undefined;
  return { view: late?.view ?? after, refusal, commentsKept: late?.accepted ?? false };
}
