import { readFields } from '../gate/content/feedback/read-fields.ts';
import { textHtmlMismatch } from '../gate/content/html/bodies.ts';
import { hashJson, sameJson, type Json } from '../gate/content/json.ts';
import type { Submission } from '../gate/review/submission.ts';
import type { ReviewView } from '../gate/review/view.ts';
import { DECISIONS } from './review-form.ts';

/** A submission without who sent it and which version they saw, which the channel adds. */
export type SubmissionBody = Omit<Submission, 'id' | 'person' | 'seen' | 'stampedAt'>;

/** What a person entered in a `reviewForm`. */
export interface FormValues {
  /** By field id. Absent or `null` means untouched. */
  fields: Record<string, string | null>;
  comments: NonNullable<Submission['comments']>;
  /** The choice for each objection, by its id. */
  objections: Record<string, string | undefined>;
  waiveReason: string;
  decision: string | undefined;
  reason: string;
  /** The `key` of the warning that the form showed, if it showed one. */
  warned: string | undefined;
}

export interface Warning {
  text: string;
  /** Names the text that it is about, so that a further edit is warned of again. */
  key: string;
}

export type AnswerReading =
  | { submission: SubmissionBody }
  /** By field id, or under `decision` or `waiveReason`. */
  | { problems: Record<string, string> }
  /** Show it, and take the same answer when it comes back with the warning's key. */
  | { warning: Warning };

/** `view` must hold the text that the form was drawn from, and `maxLength` be the same. */
export function readAnswer(view: ReviewView, values: FormValues, maxLength = Infinity): AnswerReading {
  const { content, problems } = readFields(view.content, values.fields, { locked: view.locked, maxLength });
  if (problems) return { problems };
  const decision = DECISIONS.find(({ value }) => value === values.decision)?.value;
  if (!decision) return { problems: { decision: 'Choose a decision.' } };

  const open = view.comments.filter((comment) => comment.open).map(({ id }) => id);
  const marked = (choice: string): string[] => open.filter((id) => values.objections[id] === choice);
  const [resolve, waived] = [marked('resolve'), marked('waive')];
  if (waived.length > 0 && values.waiveReason.trim() === '')
    return { problems: { waiveReason: 'Say why it is waived.' } };

  const comments = filledComments(values.comments);
  const hasInput =
    comments.length + resolve.length + waived.length > 0 ||
    values.reason.trim() !== '' ||
    !sameJson(content, view.content);
  if (decision === 'comment' && !hasInput)
    return { problems: { decision: 'There is nothing to save yet. Make an edit or add a comment first.' } };

  const warning = decision === 'approve' && view.open ? warningAbout(view, content) : undefined;
  if (warning && warning.key !== values.warned) return { warning };
  return {
    submission: {
      verdict: decision === 'comment' ? undefined : decision,
      reason: values.reason,
      content,
      comments,
      resolve,
      // Any verdict would settle its author's earlier objections, unless they are repeated.
      repeat: decision === 'approve' ? marked('repeat') : open,
      waive: waived.length > 0 ? { ids: waived, reason: values.waiveReason } : undefined,
    },
  };
}

export const filledComments = <T extends { text: string }>(comments: T[]): T[] =>
  comments.filter(({ text }) => text.trim() !== '');

/** What a person should know before they approve the draft with their edits. */
export function warningAbout(view: ReviewView, edited: Json): Warning | undefined {
  const text = textHtmlMismatch(view.original, edited);
  return text === undefined ? undefined : { text, key: hashJson(edited) };
}
