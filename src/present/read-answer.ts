import { inspectContent } from '../gate/content/checks/inspect-content.ts';
import { valueFields, type FieldValues } from '../gate/content/feedback/fields.ts';
import { readFields, type FormReading } from '../gate/content/feedback/read-fields.ts';
import { linkWarning, mismatchWarning } from '../gate/content/html/edit-warnings.ts';
import { hashJson, sameJson, type Json } from '../gate/content/json.ts';
import { labelOf, valueAt } from '../gate/content/pointer.ts';
import { damagedMask } from '../gate/content/secrets/masks.ts';
import { isObjection } from '../gate/review/state.ts';
import { samePerson, type Person } from '../gate/review/person.ts';
import type { Submission } from '../gate/review/submission.ts';
import type { ReviewView } from '../gate/review/view.ts';
import { remarkNotes, remarksToConfirm } from './remarks.ts';
import { DECISIONS } from './review-form.ts';
import { namesOf, type Note } from './section.ts';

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
  /** The paths of the fields that the person has already confirmed they meant to empty. */
  emptied?: string[];
}

export interface Warning {
  text: string;
  /** The remarks that the person confirms by going on. Show them whole. */
  notes: Note[];
  /** Names what it is about, so that a further edit or remark is warned of again. */
  key: string;
}

export type AnswerReading =
  | { submission: SubmissionBody }
  /** By field id, or under `decision`, `comments` or `waiveReason`. */
  | { problems: Record<string, string> }
  /** Show it, and take the same answer when it comes back with the warning's key. */
  | { warning: Warning };

/** The draft with what was typed into its fields, or what is wrong with that. */
export function readEdits(view: ReviewView, fields: FieldValues, maxLength = Infinity): FormReading {
  const reading = readFields(view.content, fields, { locked: view.locked, schema: view.schema, maxLength });
  const damaged = !reading.problems && view.masks && damagedMask(reading.content, view.content, view.masks);
  if (!damaged) return reading;
  const holdsIt = ([, typed]: [string, FieldValues[string]]): unknown =>
    typed?.split(/\W+/).includes(damaged.word);
  const [input = 'decision'] = Object.entries(fields).find(holdsIt) ?? [];
  return { problems: { [input]: damaged.problem } };
}

/** `view` must hold the text that the form was drawn from, and `maxLength` be the same. */
export function readAnswer(
  view: ReviewView,
  person: Person,
  values: FormValues,
  maxLength = Infinity,
): AnswerReading {
  const { content, problems } = readEdits(view, values.fields, maxLength);
  if (problems) return { problems };
  const decision = DECISIONS.find(({ value }) => value === values.decision)?.value;
  if (!decision) return { problems: { decision: 'Choose a decision.' } };

  const open = view.comments.filter((comment) => comment.open).map(({ id }) => id);
  const marked = (choice: string): string[] => open.filter((id) => values.objections[id] === choice);
  const [resolve, waived] = [marked('resolve'), marked('waive')];
  if (waived.length > 0 && values.waiveReason.trim() === '')
    return { problems: { waiveReason: 'Say why it is waived.' } };

  const comments = filledComments(values.comments);
  if (values.comments.some((one) => !comments.includes(one) && (one.anchor?.quote || isObjection(one))))
    return { problems: { comments: 'A comment has no text. Say what is wrong, or clear it.' } };
  const hasInput =
    comments.length + resolve.length + waived.length > 0 ||
    values.reason.trim() !== '' ||
    !sameJson(content, view.content);
  if (decision === 'comment' && !hasInput)
    return { problems: { decision: 'There is nothing to save yet. Make an edit or add a comment first.' } };

  const warning =
    decision === 'comment' && comments.some(isObjection)
      ? undefined
      : warningAbout(view, person, content, decision, values.emptied);
  if (warning && warning.key !== values.warned) return { warning };
  return {
    submission: {
      verdict: decision === 'comment' ? undefined : decision,
      reason: values.reason,
      content,
      comments,
      resolve,
      repeat: marked('repeat'),
      confirms: warning?.notes.flatMap(({ id }) => id ?? []) ?? [],
      waive: waived.length > 0 ? { ids: waived, reason: values.waiveReason } : undefined,
    },
  };
}

export const filledComments = <T extends { text: string }>(comments: T[]): T[] =>
  comments.filter(({ text }) => text.trim() !== '');

/** What a person should know before they send this decision on the draft with their edits. */
export function warningAbout(
  view: ReviewView,
  person: Person,
  edited: Json,
  decision = 'approve',
  emptiedOnPurpose: string[] = [],
): Warning | undefined {
  const approves = decision === 'approve';
  if (!view.open || (!approves && decision !== 'comment')) return undefined;
  const remarks = approves ? remarksToConfirm(view, person) : [];
  const given = [...view.approvals, ...view.pendingApprovals.map((pending) => pending.person)];
  const voided = sameJson(edited, view.content)
    ? []
    : given.filter((one) => !approves || !samePerson(one, person));
  const links = linkWarning(view.content, edited);
  const found = [...(links ? [links] : []), ...(approves ? newlyFound(view, edited, emptiedOnPurpose) : [])];
  const text = [
    ...found,
    approves && mismatchWarning(view.original, edited),
    voided.length > 0 &&
      `Your edit cancels the approval by ${namesOf(voided)}, who will have to approve the new text.`,
    remarks.length > 0 && `Read ${remarks.length > 1 ? 'these remarks' : 'this remark'} before you approve.`,
  ]
    .filter(Boolean)
    .join(' ');
  // Forms of format 1 hold the hash of the edited text alone.
  const key = hashJson(found.length + voided.length + remarks.length > 0 ? [edited, text, remarks] : edited);
  return text ? { text, notes: remarkNotes(view, remarks), key } : undefined;
}

/** What the checks find in the edited text and did not find before, and each text that the edit empties. */
function newlyFound(view: ReviewView, edited: Json, emptiedOnPurpose: string[]): string[] {
  const before = view.content;
  if (sameJson(before, edited)) return [];
  const inspect = (content: Json): string[] =>
    inspectContent(content, { internalDomains: [] })
      .filter(({ severity }) => severity !== 'info')
      .map(({ path, detail }) => (path ? `In ${labelOf(path, content)}: ${detail}` : detail));
  const known = new Set(inspect(before));
  const isBlank = (value: unknown): boolean => typeof value === 'string' && value.trim() === '';
  const emptied = valueFields(before, view)
    .filter(({ kind, locked, required, multiline }) => !locked && kind === 'text' && (required || multiline))
    .filter(({ path, value }) => value.trim() !== '' && isBlank(valueAt(edited, path)))
    .map(({ path }) => path)
    .filter((path) => !emptiedOnPurpose.includes(path));
  return [
    ...emptied.map((path) => `You have emptied ${labelOf(path, edited)}.`),
    ...inspect(edited).filter((finding) => !known.has(finding)),
  ];
}
