import type { ComparedField, ComparedRun } from '../../../gate/campaign/differences.ts';
import { fields } from '../../../gate/content/feedback/fields.ts';
import { unlistedFields } from '../../../gate/content/feedback/unlisted-fields.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { editPassages, sinceLastRound } from '../card/card.ts';
import {
  attachmentPassages,
  backgroundPassages,
  commentPassage,
  contentPassages,
  fieldPassages,
  findingPassages,
  headed,
} from '../card/topics.ts';
import { heading, line, paragraph, span, type Paragraph, type Span } from '../rich-text.ts';
import { markup, smallPrint } from '../text.ts';

export const LEGEND = smallPrint(
  markup('Beside the other drafts: `only in this one`, ~missing from this one~'),
);

function stretchSpans({ kind, text }: ComparedRun): Span[] {
  if (kind === 'missing') return [span(text, 'removed'), span(' ')];
  return [span(text, kind === 'differs' ? 'code' : undefined)];
}

function comparedPassages({ path, label, runs }: ComparedField): Paragraph[] {
  const name = label.replace(/\r?\n/g, '↵');
  const text = runs.map((run) => run.text).join('');
  const spans = runs.flatMap(stretchSpans);
  if (path !== '' && text.length <= 150 && !/[\r\n]/.test(text))
    return [line(span(`${name}: `, 'label'), ...(text === '' ? [span('empty', 'aside')] : spans))];
  return [...(path === '' ? [] : [heading(name)]), paragraph('quote', ...spans)];
}

function markedContent(view: ReviewView, compared: ComparedField[]): Paragraph[] {
  const all = fields(view.content);
  const shown = unlistedFields(all, view.attachments);
  const listed = new Set(all.filter((field) => !shown.includes(field)).map(({ path }) => path));
  return [
    ...compared.filter(({ path }) => !listed.has(path)).flatMap(comparedPassages),
    ...shown.filter(({ html }) => html === 'source').flatMap(fieldPassages),
  ];
}

/** All that a card and its thread would say of a draft. What calls for care comes first. */
export function wholeDraft(view: ReviewView, compared: ComparedField[] | undefined): Paragraph[] {
  const comments = (open: boolean): Paragraph[] =>
    view.comments.filter((comment) => comment.open === open).map((comment) => commentPassage(comment, view));
  return [
    ...findingPassages(view.findings),
    ...headed('Open objections', comments(true)),
    ...backgroundPassages(view),
    ...attachmentPassages(view),
    ...(compared ? markedContent(view, compared) : contentPassages(view)),
    ...editPassages(view),
    ...(view.lastRound?.content === undefined ? [] : sinceLastRound(view)),
    ...headed('Comments', comments(false)),
  ];
}

/** A draft can be found before its files have reached the thread. */
export function awaitsFiles({ attachments, receipt }: ReviewView): boolean {
  return receipt === undefined && attachments.some(({ bytes }) => bytes?.size);
}
