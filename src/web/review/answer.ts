import { approversOf } from '../../gate/campaign/waiting-for.ts';
import type { Desk, FollowedLink } from '../../gate/channel.ts';
import type { Severity } from '../../gate/gate.ts';
import type { Refusal } from '../../gate/review/events.ts';
import { TOO_LATE } from '../../gate/review/late-words.ts';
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
import type { PostedForm } from './form.ts';
import { offsetInText } from './quotes.ts';
import { restoreHidden, typingOf } from './typing.ts';

/** Matches no version, so the gate takes the submission only as the repeat of one that it has. */
const OUTDATED = { stage: -1, hash: '' };
const REFUSALS = ['reject', 'request-changes'] as const;

export interface Answered {
  view: ReviewView;
  refusal?: Refusal;
  /** The decision came too late, but its comments joined the next round. */
  commentsKept?: boolean;
  /** The answer is fine, but takes one more press under a warning. */
  mustConfirm?: boolean;
}

const invalid = (view: ReviewView, message: string): Answered => ({
  view,
  refusal: { code: 'invalid', message },
});

function commentsOf(view: ReviewView, form: PostedForm): FormValues['comments'] {
  const fields = draftFields(view);
  return form.comments.map(({ severity, text, field: id, quote, at }) => {
    const words = quote.replaceAll('\r\n', '\n').trim();
    const field =
      fields.find((one) => one.id === id) ?? fields.find((one) => words && one.text.includes(words));
    const value = field?.text ?? '';
    const exact = restoreHidden({ value }, words);
    const offset = Number(at) > 0 ? offsetInText(value, exact, Number(at)) : undefined;
    const anchor = { path: field?.path ?? '', quote: exact, ...(offset !== undefined && { at: offset }) };
    return { severity: severity as Severity, text, anchor: field || words ? anchor : undefined };
  });
}

/** The submission in a form that was drawn for the current text, or why there is none. */
function readPosted({ view, person }: FollowedLink, form: PostedForm): SubmissionBody | Answered {
  const { values, unfit } = typingOf(view, form);
  if (unfit.length > 0)
    return invalid(view, 'A field that you changed is locked, or is not part of this draft.');
  const reading = readAnswer(view, person, {
    ...form,
    fields: values,
    comments: commentsOf(view, form),
    decision: form.choice,
  });
  if ('submission' in reading) return reading.submission;
  if ('warning' in reading) {
    // A warning that concerns no colleague stands above the draft, and the same button then goes on.
    const mustConfirm = reading.warning.notes.length + approversOf(view).length > 0;
    return { ...invalid(view, 'Read the warning below first.'), mustConfirm };
  }
  const { decision, comments, waiveReason } = reading.problems;
  return invalid(
    view,
    decision ?? comments ?? waiveReason ?? 'Fix what is marked in the draft, then send again.',
  );
}

/** Turns a posted form into one submission. `id` is the same when the same form is posted again. */
export async function answer(
  desk: Desk,
  link: FollowedLink,
  form: PostedForm,
  id: string,
): Promise<Answered> {
  const { view, person, current } = link;
  if (form.step !== 'send' || !DECISIONS.some(({ value }) => value === form.choice))
    return invalid(view, 'Choose a decision, then send.');
  const fresh = current && view.open && form.version === versionOf(view);
  const body = fresh ? readPosted(link, form) : { content: view.content };
  if ('view' in body) return body;

  const seen = fresh ? view.seen : OUTDATED;
  const { refusal, view: after = view } = await desk.submit(view, { ...body, id, person, seen });
  if (!refusal) return { view: after };
  if (TOO_LATE.has(refusal.code) && !refusal.kept)
    return { refusal, ...(await sendLate(desk, { ...link, view: after }, form, id)) };
  return { view: after, refusal, mustConfirm: refusal.code === 'remark-unconfirmed' };
}

/** Hands in what was said on a page that had closed or changed meanwhile, so that a "no" is not lost with it. */
async function sendLate(
  desk: Desk,
  { view, person, current }: FollowedLink,
  form: PostedForm,
  id: string,
): Promise<Answered> {
  const late = { person, seen: OUTDATED };
  const written = filledComments(commentsOf(view, form));
  const joins = current && view.status === 'changes-requested' && !view.laterRound && written.length > 0;
  const commentsKept =
    joins && (await desk.submit(view, { ...late, comments: written, id: `${id}:comments` })).accepted;

  const comments = commentsKept ? [] : written;
  const reason = form.reason.trim();
  const repeatsComments = form.choice === 'request-changes' && commentsKept && reason === '';
  const verdict = repeatsComments ? undefined : REFUSALS.find((one) => one === form.choice);
  const words = [reason, ...comments.map(({ text }) => text)].filter(Boolean).join('\n');
  const reply = form.choice === 'comment' && words !== '' ? words : undefined;
  const said = { verdict, reason, comments, reply, content: view.content };
  const { refusal, view: after = view } = await desk.submit(view, { ...late, ...said, id });
  return { view: after, commentsKept, ...(refusal && { refusal }) };
}

/** Confirms the remarks that hold an outsider's approval. */
export async function letThrough(
  desk: Desk,
  { view, person }: FollowedLink,
  { confirms }: PostedForm,
  id: string,
): Promise<Answered> {
  if (confirms.length === 0) return invalid(view, 'Tick that you have read it, then let it through.');
  const { refusal, view: after = view } = await desk.submit(view, { id, person, seen: view.seen, confirms });
  return { view: after, ...(refusal && { refusal }) };
}
