import { describeChanges } from '../../gate/content/feedback/changes.ts';
import type { FormReading } from '../../gate/content/feedback/read-fields.ts';
import type { Json } from '../../gate/content/json.ts';
import type { Person } from '../../gate/review/person.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { asWordingChange, draftFields } from '../../present/draft.ts';
import { warningAbout, type Warning } from '../../present/read-answer.ts';
import { editableFields, reviewForm } from '../../present/review-form.ts';
import { hiddenInput, markup, type Child } from '../markup/markup.ts';
import { commentsCard, objectionsCard } from './comments.ts';
import { confirmationCard, decisionCard, quickDecision } from './decision.ts';
import type { Editing } from './draft.ts';
import { editedContent, fittingEdits, readForm, type PostedForm } from './form.ts';
import { card, changeRows } from './sections.ts';
import { unsent } from './unsent.ts';

/** The parts that make the review page a form. */
export interface FormInputs {
  editing: Editing;
  /** Whether the inputs stand in place of the draft's text. */
  isEditing: boolean;
  confirmation: Child;
  notices: Child;
  preview: Child;
  comments: Child;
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
  const form = reviewForm(view, person);
  const typed = fittingEdits(view, posted);
  const edited = editedContent(view, typed);
  const warning = edited.problems ? undefined : editWarning(view, person, edited.content);
  const toConfirm =
    confirming && !edited.problems && warningAbout(view, person, edited.content, posted.choice);
  // A warning about earlier edits is among the review's findings.
  const isNews = typed.size > 0 && !toConfirm && warning;
  return {
    editing: { fields: form.fields, typed, problems: edited.problems ?? {} },
    isEditing: posted.step === 'edit' || typed.size > 0,
    confirmation: toConfirm && confirmationCard(toConfirm, form, posted, url),
    notices: [
      unsent({ edits: posted.edits.filter(({ id }) => !typed.has(id)) }, draftFields(view)),
      isNews &&
        markup`<p class="notice warning" role="status">${warning.text} If that is what you mean, approve it as it is.</p>`,
      !toConfirm && hiddenInput('warned', warning?.key),
    ],
    preview: markup`<div id="changes">${ownEdits(view, person, edited)}</div>`,
    comments: [
      form.objections.length > 0 && objectionsCard(form, posted, url),
      commentsCard(view, form, posted, url),
    ],
    decision:
      !toConfirm &&
      (nav?.skip
        ? quickDecision(view, form, posted, nav.skip)
        : decisionCard(form, posted, nav !== undefined)),
  };
}

/** The warning about edits alone. Its key never confirms a remark, which takes a press of its own. */
function editWarning(view: ReviewView, person: Person, edited: Json): Warning | undefined {
  return warningAbout({ ...view, comments: [] }, person, edited);
}

/** The person's edits that are not sent yet, or why they cannot be read. */
export function ownEdits(view: ReviewView, person: Person, { content, problems }: FormReading): Child {
  if (problems) {
    const faulty = editableFields(view).filter(({ id }) => problems[id]);
    return card(
      'Your edits',
      faulty.map(({ id, label }) => markup`<li class="problem">${label}: ${problems[id]}</li>`),
    );
  }
  const changes = describeChanges(view.content, content).flatMap(asWordingChange);
  const warning = editWarning(view, person, content);
  return (
    changes.length > 0 && [
      card('Your edits', changeRows(changes)),
      warning && markup`<p class="notice warning">${warning.text}</p>`,
    ]
  );
}
