import type { ActionsBlock, Button, KnownBlock } from '@slack/types';
import type { ReviewView } from '../../../gate/review/view.ts';
import { listOf } from '../../../gate/text/format.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import type { Message } from '../post-once.ts';
import { heading, line, richText, sizeOf, span, take, type Paragraph } from '../rich-text.ts';
import { button, markup, plain, smallPrint } from '../text.ts';
import { outcomeOf, particulars, progress } from './standing.ts';
import {
  attachmentPassages,
  backgroundPassages,
  changePassages,
  commentPassage,
  contentPassages,
  findingPassages,
  hasHtml,
  headed,
  isEditable,
  oneSidedPassages,
} from './topics.ts';

export const ACTIONS = {
  approve: 'review.approve',
  approveWithReason: 'review.approve-with-reason',
  edit: 'review.edit',
  reject: 'review.reject',
  preview: 'review.preview',
} as const;

// Slack has refused messages from about 11,000 characters on. The budgets of one card stay below that together.
const CONTENT_BUDGET = 3300;
const NOTE_BUDGET = 780;
const PREVIEW_BUDGET = 1500;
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

export const editLabel = (view: ReviewView): string => (isEditable(view) ? 'Edit' : 'Comment');

/** A card changes under its reader, so the click may have been meant for the text that stood there a moment ago. */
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

function decisionButtons(view: ReviewView, version: string): ActionsBlock {
  const approve = view.needsReason
    ? button('Approve…', ACTIONS.approveWithReason, version)
    : button('Approve', ACTIONS.approve, version, 'primary');
  const others = [
    button(editLabel(view), ACTIONS.edit, version),
    button('Reject', ACTIONS.reject, version, 'danger'),
    ...(hasHtml(view) ? [button('Preview', ACTIONS.preview, version)] : []),
  ];
  return { type: 'actions', elements: [{ ...approve, ...confirmationOf(view) }, ...others] };
}

/** Lays topics out within their budgets, and collects what does not fit. */
export function createLayout(): {
  overflows: Overflow[];
  fit: (title: string, whole: Paragraph[], budget: number, preview?: number) => KnownBlock[];
} {
  const overflows: Overflow[] = [];
  return {
    overflows,
    fit(title, whole, budget, preview = budget) {
      if (sizeOf(whole) <= budget) return richText(whole);
      const [head, rest] = take(whole, preview);
      overflows.push({ title, whole, rest });
      return [...richText(head), smallPrint(plain(`🧵 ${title}: continued in the thread`, 120))];
    },
  };
}

/** Without a `ticket` an open card has no buttons yet, because part of it is still on its way. */
export function cardOf(view: ReviewView, versionRef?: string): Card {
  const { open, editors, lastRound, round } = view;
  const { overflows: sequels, fit } = createLayout();
  const objections = view.comments.filter((comment) => comment.open).map((one) => commentPassage(one, view));
  const reason = view.reason ? [line(span('Reason: ', 'label'), view.reason)] : [];
  const version = editors.length > 0 ? ` (version ${view.seen.hash.slice(0, 6)})` : '';

  const top = [
    { type: 'header', text: plain(view.title, 150) } as const,
    particulars(view),
    ...(open ? [] : [...richText([heading(outcomeOf(view))]), ...fit('Reason', reason, 400)]),
    ...fit('Context', backgroundPassages(view), 700),
  ];
  const content = contentPassages(view);
  // A closed card asks nobody to read on, so an edited text is not posted all over again.
  const text =
    open || sizeOf(content) <= CONTENT_BUDGET
      ? fit(`Text${version}`, content, CONTENT_BUDGET, PREVIEW_BUDGET)
      : [...richText(take(content, PREVIEW_BUDGET)[0]), smallPrint(markup('Only the start is shown here.'))];
  const files = fit('Attachments', attachmentPassages(view), 500);
  const notes = [
    ...fit('Checks', open || view.needsReason ? findingPassages(view.findings) : [], NOTE_BUDGET),
    ...fit(`Edits${version}`, editPassages(view), NOTE_BUDGET),
    ...(lastRound?.content === undefined
      ? []
      : fit(`Changes since round ${round - 1}`, sinceLastRound(view), NOTE_BUDGET)),
    ...fit('Open objections', headed('Open objections', objections), NOTE_BUDGET),
    ...richText(take(latestComments(view), NOTE_BUDGET + 60)[0]),
  ];

  const divider = { type: 'divider' } as const;
  return {
    text: `${open ? 'Review needed:' : outcomeOf(view)} ${oneLine(view.title, 200)}`,
    blocks: [
      ...top,
      divider,
      ...text,
      ...files,
      ...(notes.length > 0 ? [divider, ...notes] : []),
      ...(open ? [...progress(view), ...controls(view, versionRef)] : []),
    ],
    overflows: sequels,
  };
}

/** The least that closes a card, for when Slack refuses the whole one. */
export function outcomeCardOf(view: ReviewView): Message {
  const title = oneLine(view.title, 200);
  return { text: `${outcomeOf(view)} ${title}`, blocks: richText([heading(title), line(outcomeOf(view))]) };
}

export function editPassages({ editors, original, content }: ReviewView): Paragraph[] {
  const names = editors.map((name) => oneLine(name, 40));
  return headed(`Edited by ${listOf(names, 4)}`, changePassages(original, content));
}

export function sinceLastRound({ lastRound, original, round }: ReviewView): Paragraph[] {
  const changes = changePassages(lastRound?.content ?? original, original);
  return changes.length > 0
    ? headed(`Changes since round ${round - 1}`, changes)
    : [heading(`Nothing has changed since round ${round - 1}.`)];
}

function latestComments(view: ReviewView): Paragraph[] {
  const all = view.comments.filter(({ open }) => !open);
  const latest = all.slice(-LATEST_COMMENTS).map((comment) => commentPassage(comment, view, 450));
  while (latest.length > 1 && sizeOf(latest) > NOTE_BUDGET) latest.shift();
  return headed(
    all.length > latest.length ? `Comments (latest ${latest.length} of ${all.length})` : 'Comments',
    latest,
  );
}

function controls(view: ReviewView, version: string | undefined): KnownBlock[] {
  if (version === undefined)
    return [smallPrint(markup('⏳ The buttons appear once everything is in the thread.'))];
  const objection = view.comments.find(({ open }) => open)?.id;
  const hint = objection
    ? `Settle objections under *${editLabel(view)}*, or in the thread: \`resolve ${objection}\`, \`waive ${objection}: why\``
    : 'Or reply in the thread: `approve`, `reject: why`, `blocker: what`';
  return [
    ...richText(take(oneSidedPassages(view), 300)[0]),
    decisionButtons(view, version),
    smallPrint(markup(hint)),
  ];
}
