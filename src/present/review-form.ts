import { isOwnRequest } from '../gate/campaign/waiting-for.ts';
import { fields, type Field, type FieldValues } from '../gate/content/feedback/fields.ts';
import type { Severity } from '../gate/gate.ts';
import { samePerson, type Person } from '../gate/review/person.ts';
import type { Submission } from '../gate/review/submission.ts';
import type { ReviewView } from '../gate/review/view.ts';
import { draftFields } from './draft.ts';
import { commentNotes } from './notes.ts';
import type { Note } from './section.ts';

export interface Choice<Value extends string = string> {
  value: Value;
  label: string;
  help?: string;
}

export interface FormField extends Field {
  hint: string | undefined;
}

export interface ObjectionInput {
  note: Note & { id: string };
  /** The first holds unless the person chooses another. */
  choices: Choice[];
}

/** The inputs with which one person answers a review. */
export interface ReviewForm {
  fields: FormField[];
  objections: ObjectionInput[];
  severities: Choice<Severity>[];
  decisions: Choice[];
  reasonHint: string;
}

export const DECISIONS: Choice<NonNullable<Submission['verdict']> | 'comment'>[] = [
  { value: 'approve', label: 'Approve', help: 'You approve the text, with any edits that you made.' },
  {
    value: 'request-changes',
    label: 'Request changes',
    help: 'The agent gets your comments and edits, and may send a new draft.',
  },
  { value: 'reject', label: 'Reject', help: 'It does not go ahead. The agent gets your reason.' },
  {
    value: 'comment',
    label: 'Decide later',
    help: 'Saves your edits and comments. A blocker or major comment requests changes.',
  },
];

export const DEFAULT_SEVERITY = 'minor';
const SEVERITY_CHOICES: Choice<Severity>[] = [
  { value: 'blocker', label: 'Blocker: must change' },
  { value: 'major', label: 'Major: should change' },
  { value: 'minor', label: 'Minor: could change' },
  { value: 'nit', label: 'Nit: a small thing' },
];

const SETTLEMENTS: Choice[] = [
  { value: 'repeat', label: 'Still stands' },
  { value: 'resolve', label: 'Resolved' },
  { value: 'waive', label: 'Waive it' },
];
const IF_APPROVED: Choice = { value: 'if-approved', label: 'Resolved if I approve' };

const HINTS: Partial<Record<Field['kind'], string>> = {
  list: 'One item on each line.',
  number: 'A number.',
  boolean: 'true or false.',
};
const WORDING_HINT = 'A link is [label](target): change either part, or move it whole. The formatting stays.';

/**
 * @param maxLength The most that one of the channel's inputs holds. Longer text takes several.
 * @param values What has been entered so far. Its toggles add and remove fields.
 */
export function reviewForm(
  view: ReviewView,
  person: Person,
  maxLength = Infinity,
  values?: FieldValues,
): ReviewForm {
  return { fields: editableFields(view, maxLength, values), ...answerInputs(view, person) };
}

/** The inputs that are not the draft's own. */
export type AnswerInputs = Omit<ReviewForm, 'fields'>;

export function answerInputs(view: ReviewView, person: Person): AnswerInputs {
  const open = view.comments.filter((comment) => comment.open);
  const objections = commentNotes(view, true).map((note, index) => {
    const { id, author, round } = open[index]!;
    const ownEarlier = round < view.round && samePerson(author, person);
    return { note: { ...note, id }, choices: ownEarlier ? [IF_APPROVED, ...SETTLEMENTS] : SETTLEMENTS };
  });
  return {
    objections,
    severities: SEVERITY_CHOICES,
    decisions: DECISIONS.filter(({ value }) => value !== 'approve' || !isOwnRequest(view, person)),
    reasonHint: reasonHint(view),
  };
}

export function editableFields(
  { content, locked, schema }: ReviewView,
  maxLength = Infinity,
  values?: FieldValues,
): FormField[] {
  return fields(content, { locked, maxLength, schema }, values)
    .filter((field) => !field.locked)
    .map((field) => ({ hint: field.html ? WORDING_HINT : HINTS[field.kind], ...field }));
}

/** A draft without an open value may still be added to. */
export const canEdit = (view: ReviewView): boolean =>
  draftFields(view).some(({ locked }) => !locked) || editableFields(view).length > 0;

export function reasonHint({ needsReason }: ReviewView): string {
  return `${needsReason ? 'Required to approve, because a check has blocked this draft. ' : ''}It is recorded with your name.`;
}
