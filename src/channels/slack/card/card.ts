import type { ActionsBlock, Button, KnownBlock } from '@slack/types';
import type { ReviewView } from '../../../gate/review/view.ts';
import { counted } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { describeOutcome, describeReview } from '../../../present/describe-review.ts';
import { hasHtml, withoutHtmlSources } from '../../../present/draft.ts';
import { outcomeNote } from '../../../present/notes.ts';
import { canEdit } from '../../../present/review-form.ts';
import type { Note, Section } from '../../../present/section.ts';
import { coverButtons } from '../forms/cover-forms.ts';
import type { Message } from '../post-once.ts';
import { richText, sizeOf, take, type Paragraph } from '../rich-text.ts';
import { button, localTime, markup, plain, smallPrint } from '../text.ts';
import { factsBlock, headed, mentionsOf, noteParagraph, sectionParagraphs } from './sections.ts';

export const ACTIONS = {
  approve: 'review.approve',
  approveWithReason: 'review.approve-with-reason',
  edit: 'review.edit',
  reject: 'review.reject',
  preview: 'review.preview',
  reveal: 'review.reveal',
} as const;

// Slack has refused messages from about 11,000 characters on. The budgets of one card stay below that together.
const DRAFT_BUDGET = 3300;
const OTHER_SECTIONS_BUDGET = 5000;
const SECTION_BUDGET = 800;
/** How much of a draft that is over its budget the card still shows. */
const DRAFT_START = 1500;
const LATEST_COMMENTS = 4;

/** A part of a card that was too long for it, and goes on in the thread. */
export interface Overflow {
  title: string;
  whole: Paragraph[];
  rest: Paragraph[];
}

export interface Card extends Message {
  overflows: Overflow[];
}

export const editLabel = (view: ReviewView): string => (canEdit(view) ? 'Edit' : 'Comment');

/** Asks before approving an edited card, since the click may have been meant for the text that it replaced. */
function confirmationOf({ shown, seen, editors }: ReviewView): Pick<Button, 'confirm'> {
  if (!shown || (!shown.replaced && shown.hash === seen.hash)) return {};
  const editor = oneLine(editors.at(-1) ?? 'Someone', 40);
  return {
    confirm: {
      title: plain('Approve the edited text?'),
      text: plain(`${editor} edited this draft after it was posted. You approve it as it stands now.`, 300),
      confirm: plain('Approve'),
      deny: plain('Read it first'),
    },
  };
}

export const approveWithReasonButton = (version: string): Button =>
  button('Approve…', ACTIONS.approveWithReason, version);

function decisionButtons(view: ReviewView, version: string): ActionsBlock {
  const approve = view.needsReason
    ? approveWithReasonButton(version)
    : button('Approve', ACTIONS.approve, version, 'primary');
  const others = [
    button(editLabel(view), ACTIONS.edit, version),
    button('Reject', ACTIONS.reject, version, 'danger'),
    ...(hasHtml(view) ? [button('Preview', ACTIONS.preview, version)] : []),
    ...(view.masks?.length ? [button('Reveal', ACTIONS.reveal, version)] : []),
    ...coverButtons(view, version),
  ];
  return { type: 'actions', elements: [{ ...approve, ...confirmationOf(view) }, ...others] };
}

/** Draws a section within `budget` characters, and adds what does not fit to `overflows`. */
function fitSection(section: Section, budget: number, overflows: Overflow[]): KnownBlock[] {
  const whole = sectionParagraphs(section);
  if (sizeOf(whole) <= budget) return richText(whole);
  const words = section.layout === 'fields' && wordsWithin(section, budget);
  const [head, rest] = words
    ? [words, whole.slice(words.length)]
    : take(whole, section.layout === 'fields' ? DRAFT_START : budget);
  const title = oneLine(section.title, 80);
  overflows.push({ title, whole, rest });
  const note = words ? 'The HTML source is in the thread' : `${title}: continued in the thread`;
  return [...richText(head), smallPrint(plain(`🧵 ${note}`, 120))];
}

/** A draft without its HTML sources, if that fits. The card then holds every word, and no scrap of markup. */
function wordsWithin(draft: Section & { layout: 'fields' }, budget: number): Paragraph[] | undefined {
  if (!draft.fields.some(({ html }) => html)) return undefined;
  const words = sectionParagraphs({ ...draft, fields: withoutHtmlSources(draft.fields) });
  return sizeOf(words) <= budget ? words : undefined;
}

/** Without a `version` an open card has no buttons yet, because part of it is still on its way. */
export function cardOf(view: ReviewView, version?: string): Card {
  const sections = describeReview(view);
  const sharing = sections.filter(({ layout }) => layout !== 'facts' && layout !== 'fields').length;
  const budget = Math.min(SECTION_BUDGET, Math.floor(OTHER_SECTIONS_BUDGET / sharing));
  const overflows: Overflow[] = [];
  const divider = { type: 'divider' } as const;

  function draw(section: Section): KnownBlock[] {
    if (section.layout === 'facts') return [factsBlock(section.facts, view.open)];
    if (section.layout === 'notes' && ['comments', 'remarks'].includes(section.id))
      return richText(latestComments(section.title, section.notes, budget));
    if (section.layout !== 'fields') return fitSection(section, budget, overflows);
    const title = view.editors.length > 0 ? `Text (version ${view.seen.hash.slice(0, 6)})` : 'Text';
    const draft = fitSection({ ...section, title }, DRAFT_BUDGET, view.open ? overflows : []);
    // A closed card asks nobody to read on, so an edited text is not posted all over again.
    if (!view.open && draft.length > 1) draft[1] = smallPrint(markup('Only the start is shown here.'));
    return [divider, ...draft, ...(view.open || section !== sections.at(-1) ? [divider] : [])];
  }
  return {
    text: headline(view),
    blocks: [
      { type: 'header', text: plain(view.title, 150) },
      ...sections.flatMap(draw),
      ...(view.open ? controls(view, version) : []),
    ],
    overflows,
  };
}

/** What a notification shows of a card. */
export function headline(view: ReviewView): string {
  const { mark, label } = outcomeNote(view);
  return `${view.open ? 'Review needed:' : `${mark} ${label}`} ${oneLine(view.title, 200)}`;
}

/** Comments and remarks do not go on in the thread, which would repeat them all at each new one. */
function latestComments(title: string, notes: Note[], budget: number): Paragraph[] {
  const latest = notes.slice(-LATEST_COMMENTS).map((note) => noteParagraph(note, 450));
  while (latest.length > 1 && sizeOf(latest) > budget) latest.shift();
  return headed(
    notes.length > latest.length ? `${title} (latest ${latest.length} of ${notes.length})` : title,
    latest,
  );
}

function controls(view: ReviewView, version: string | undefined): KnownBlock[] {
  if (version === undefined)
    return [smallPrint(markup('⏳ The buttons appear once everything is in the thread.'))];
  const objection = view.comments.find(({ open }) => open)?.id;
  const hint = objection
    ? `Settle objections under *${editLabel(view)}*, or in the thread: \`resolve ${objection}\`, \`waive ${objection}: why\``
    : `Or reply in the thread: \`${view.needsReason ? 'override: why' : 'approve'}\`, \`reject: why\`, \`blocker: what\``;
  return [decisionButtons(view, version), smallPrint(markup(hint))];
}

export function reminderOf({ awaited, deadline, title, quorum, approvals }: ReviewView): Message {
  const mentions = mentionsOf(awaited, 100);
  const missing = quorum - approvals.length;
  const need = quorum > 1 ? counted(missing, 'more approval') : 'a decision';
  const words = `🔔 ${mentions ? `${mentions}, this` : 'This'} still needs ${need}.`;
  const until = deadline === null ? '' : ` It expires ${localTime(deadline)}.`;
  return {
    text: `Still waiting for review: ${oneLine(title, 200)}`,
    blocks: [{ type: 'section', text: markup(words + until) }, smallPrint(plain(title, 200))],
  };
}

/** Tells those who signed off earlier how it ended, and what a later stage changed. */
export function laterOutcomeOf(view: ReviewView): Card {
  const overflows: Overflow[] = [];
  const blocks = describeOutcome(view).flatMap((section) => fitSection(section, 4000, overflows));
  return { text: headline(view), blocks, overflows };
}
