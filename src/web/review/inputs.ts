import { describeChanges } from '../../gate/content/feedback/changes.ts';
import type { FormReading } from '../../gate/content/feedback/read-fields.ts';
import type { Json } from '../../gate/content/json.ts';
import type { Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { versionOf } from '../../gate/service/links.ts';
import { asWordingChange, draftFields } from '../../present/draft.ts';
import { warningAbout, type Warning } from '../../present/read-answer.ts';
import { answerInputs, editableFields } from '../../present/review-form.ts';
import type { Note } from '../../present/section.ts';
import { hiddenInput, markup, type Child } from '../markup/markup.ts';
import { changeRows } from './changes.ts';
import { commentInputs, settlementChoices, type CommentInputs } from './comments.ts';
import { confirmationCard, decisionCard, quickDecision } from './decision.ts';
import { firstInputOf, type Editing } from './draft/editor.ts';
import { isLarge, openNear } from './draft/large.ts';
import { carried, DISCARDED, readForm, UNSENT, type Edit, type PostedForm } from './form.ts';
import { card } from './sections.ts';
import { editedContent, NO_TYPING, typingOf, type Typing } from './typing.ts';
import { unsent } from './unsent.ts';

/** The parts that make the review page a form. */
export interface FormInputs {
  /** A large draft has none until the person presses Edit. */
  editing: Editing | undefined;
  isLarge: boolean;
  /** Whether the inputs stand in place of the draft's text. */
  isEditing: boolean;
  confirmation: Child;
  notices: Child;
  preview: Child;
  comments: CommentInputs;
  /** The controls under an open objection. */
  settlement(note: Note): Child;
  decision: Child;
}

/**
 * Draws the `reviewForm` for this person, with what they have posted so far.
 * @param nav Given inside the inbox or a campaign, which have shortcuts. `skip` leads to a campaign's next draft.
 */
export function formInputs(
  view: ReviewView,
  person: Person,
  url: string,
  posted: PostedForm = readForm(new URLSearchParams()),
  nav?: { skip: string | undefined },
  confirming = false,
): FormInputs {
  const form = answerInputs(view, person);
  const wasSent = posted.step === 'send';
  const draft = draftFields(view);
  const large = isLarge(draft);
  const hasInputs = !large || posted.step === 'edit' || posted.edits.length > 0;
  const typing = hasInputs ? typingOf(view, posted) : NO_TYPING;
  const { typed, fields, dormant, unfit } = typing;
  const edited: FormReading = typed.size > 0 ? editedContent(view, typing) : { content: view.content };
  // A field that has just been added is not wrong yet.
  const problems = Object.fromEntries(
    Object.entries(edited.problems ?? {}).filter(([id]) => wasSent || typed.has(id)),
  );
  const inUse = new Set([...typed.keys(), ...Object.keys(problems), posted.toggled]);
  const { closed, nearest } =
    large && hasInputs ? openNear(draft, fields, posted.near, inUse) : { closed: new Set<string>() };
  // In a text that has changed, the same id may name another value, and the notice of the change comes first.
  const hasAskedForValue =
    posted.step === 'edit' && posted.toggled === '' && posted.version === versionOf(view);
  const focus = wasSent
    ? fields.find(({ id }) => id in problems)?.id
    : hasAskedForValue
      ? nearest
      : firstInputOf(posted.toggled, typing);
  const warning = edited.problems ? undefined : editWarning(view, person, edited.content);
  const toConfirm =
    confirming && !edited.problems && warningAbout(view, person, edited.content, posted.choice);
  // A warning about earlier edits is among the review's findings.
  const isNews = typed.size > 0 && !toConfirm && warning;
  return {
    editing: hasInputs ? { ...typing, problems, focus, closed } : undefined,
    isLarge: large,
    isEditing: posted.step === 'edit' || typed.size > 0,
    confirmation: toConfirm && confirmationCard(toConfirm, form, posted, url),
    notices: [
      unsentNotice(view, [...posted.unsent, ...unfit]),
      carried(dormant),
      large && hiddenInput('near', posted.near),
      posted.step !== 'send' && undoNotice(posted),
      isNews &&
        markup`<p class="notice warning" role="status">${warning.text} If that is what you mean, approve it as it is.</p>`,
      !toConfirm && hiddenInput('warned', warning?.key),
    ],
    preview: markup`<div id="changes">${ownEdits(view, person, typing, edited)}</div>`,
    comments: commentInputs(view, form, posted, url),
    settlement: (note) => settlementChoices(form, posted, note),
    decision:
      !toConfirm &&
      (nav?.skip
        ? quickDecision(view, form, posted, nav.skip)
        : decisionCard(form, posted, nav !== undefined)),
  };
}

/** It stays through later redraws, since it is all that is left of these edits. */
function unsentNotice(view: ReviewView, edits: Edit[]): Child {
  return edits.length > 0 && [unsent({ edits }, editableFields(view)), carried(edits, UNSENT)];
}

function undoNotice({ discarded, step }: PostedForm): Child {
  return (
    discarded.length > 0 &&
    markup`<p class="notice top" role="status">Your edits are discarded. <button name="step" value="undo-discard" formnovalidate${step === 'discard' && ' autofocus'}>Undo</button>${carried(discarded, DISCARDED)}</p>`
  );
}

/** The warning about edits alone. Its key never confirms a remark, which takes a press of its own. */
function editWarning(view: ReviewView, person: Person, edited: Json): Warning | undefined {
  return warningAbout({ ...view, comments: [] }, person, edited);
}

/** The person's edits that are not sent yet, or why they cannot be read. */
export function ownEdits(
  view: ReviewView,
  person: Person,
  { fields, typed }: Typing,
  { content, problems }: FormReading,
): Child {
  const editedIds = markup`<span data-edited="${[...typed.keys()].join(' ')}" hidden></span>`;
  if (problems) {
    const rows = Object.entries(problems).map(([id, problem]) => {
      const label = fields.find((field) => field.id === id)?.label;
      return markup`<li class="problem">${label && `${label}: `}<span data-problem="${id}"${typed.has(id) && ' data-typed'}>${problem}</span></li>`;
    });
    return [card('Your edits', rows), editedIds];
  }
  const changes = describeChanges(view.content, content).flatMap(asWordingChange);
  const warning = editWarning(view, person, content);
  return (
    changes.length > 0 && [
      card('Your edits', changeRows(changes)),
      editedIds,
      warning && markup`<p class="notice warning">${warning.text}</p>`,
    ]
  );
}
