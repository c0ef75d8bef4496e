import type { KnownBlock, PlainTextOption } from '@slack/types';
import { sha256 } from '../../../gate/content/json.ts';
import { SEVERITIES, type Comment } from '../../../gate/gate.ts';
import { isObjection } from '../../../gate/review/state.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { draftFields } from '../../../present/draft.ts';
import { DEFAULT_SEVERITY, type ReviewForm } from '../../../present/review-form.ts';
import { button, markup, option, plain, smallPrint } from '../text.ts';
import { chosenIn, optionOf, textBox, VALUE, type SubmittedView } from './form.ts';

export const COMMENT_ACTIONS = {
  add: 'review.add-comment',
  severity: 'review.severity',
  anchor: 'review.anchor',
};
const MOST_COMMENTS = 10;
const MOST_ANCHORS = 99;
/** Every comment repeats the menu of places, and a view holds 250 kB in all. */
const MOST_MENU_BYTES = 100_000;
const QUOTE_LENGTH = 300;
const COMMENT = 'comment:';

const WHOLE = option('On the whole draft', 'whole');

interface AnchorChoice {
  choice: PlainTextOption;
  anchor: NonNullable<Comment['anchor']>;
}

/** Every field, and as many paragraphs as a menu has room for. A choice is named for its text, not for its position. */
function anchorChoices(view: ReviewView): AnchorChoice[] {
  const all = draftFields(view);
  let spare = MOST_ANCHORS - all.length;
  const places = all.slice(0, MOST_ANCHORS).flatMap(({ path, label, text: value }) => {
    const place = (name: string, text: string): AnchorChoice => {
      const quote = text
        .trim()
        .slice(0, QUOTE_LENGTH)
        .replace(/[\ud800-\udbff]$/, '');
      return {
        choice: option(name, sha256(JSON.stringify([path, quote])).slice(0, 16)),
        anchor: { path, quote },
      };
    };
    const paragraphs = value.split(/\n\s*\n/).filter((text) => text.trim() !== '');
    const offered = paragraphs.length > 1 ? paragraphs.slice(0, Math.max(0, spare)) : [];
    spare -= offered.length;
    const prefix = path === '' ? '' : `${label} `;
    return [
      ...(path === '' ? [] : [place(`On ${label}`, offered.length > 0 ? '' : value)]),
      ...offered.map((text, index) => place(`${prefix}¶${index + 1}: ${text}`, text)),
    ];
  });
  return [...new Map(places.map((place) => [place.choice.value, place])).values()].slice(0, MOST_ANCHORS);
}

export function commentCount(form: SubmittedView): number {
  return form.blocks.filter((block) => block.block_id?.startsWith(COMMENT)).length;
}

/** Slack promises to keep only an input block's state, so the menus start at what `form` had chosen. */
export function commentInputs(
  view: ReviewView,
  { severities }: ReviewForm,
  count: number,
  form?: SubmittedView,
): KnownBlock[] {
  const chosen = (index: number, action: string): string | undefined =>
    form && chosenIn(form, `about:${index}`, action);
  const anchors = [WHOLE, ...anchorChoices(view).map(({ choice }) => choice)];
  const most = Math.min(MOST_COMMENTS, MOST_MENU_BYTES / Buffer.byteLength(JSON.stringify(anchors)));
  const rows = Array.from({ length: count }, (_none, index): KnownBlock[] => [
    {
      type: 'input',
      block_id: COMMENT + index,
      label: plain(index === 0 ? 'Comment' : `Comment ${index + 1}`),
      optional: true,
      element: textBox({ multiline: true, placeholder: plain('What should the agent know or change?') }),
    },
    {
      type: 'actions',
      block_id: `about:${index}`,
      elements: [
        {
          type: 'static_select',
          action_id: COMMENT_ACTIONS.severity,
          placeholder: plain(`Severity ${index + 1}`),
          options: severities.map(optionOf),
          initial_option: optionOf(
            severities.find(
              ({ value }) => value === (chosen(index, COMMENT_ACTIONS.severity) ?? DEFAULT_SEVERITY),
            )!,
          ),
        },
        {
          type: 'static_select',
          action_id: COMMENT_ACTIONS.anchor,
          placeholder: plain(`Place ${index + 1}`),
          options: anchors,
          initial_option:
            anchors.find(({ value }) => value === chosen(index, COMMENT_ACTIONS.anchor)) ?? WHOLE,
        },
        ...(index === count - 1 && count + 1 <= most
          ? [button('Add a comment', COMMENT_ACTIONS.add, 'add')]
          : []),
      ],
    },
  ]);
  return rows.flat();
}

export function readComments(
  view: ReviewView,
  form: SubmittedView,
  typed: Map<string, string>,
): Omit<Comment, 'by'>[] {
  const places = anchorChoices(view);
  return Array.from({ length: commentCount(form) }, (_none, index) => {
    const chosen = (action: string): string | undefined => chosenIn(form, `about:${index}`, action);
    const anchor = places.find(({ choice }) => choice.value === chosen(COMMENT_ACTIONS.anchor))?.anchor;
    const severity = SEVERITIES.find((one) => one === chosen(COMMENT_ACTIONS.severity)) ?? DEFAULT_SEVERITY;
    return { severity, text: typed.get(COMMENT + index)?.trim() ?? '', ...(anchor && { anchor }) };
  });
}

/** The input of a comment that has a quote or a grave severity, but no words. */
export function emptyComment(
  view: ReviewView,
  form: SubmittedView,
  typed: Map<string, string>,
): string | undefined {
  const index = readComments(view, form, typed).findIndex(
    (comment) => comment.text === '' && (comment.anchor?.quote || isObjection(comment)),
  );
  return index < 0 ? undefined : COMMENT + index;
}

export const WAIVER = 'waiver';
export const OBJECTION = 'objection:';
const MOST_OBJECTIONS = 12;

export function objectionInputs({ objections }: ReviewForm): KnownBlock[] {
  if (objections.length === 0) return [];
  const inputs = objections.slice(0, MOST_OBJECTIONS).map(({ note, choices }): KnownBlock => ({
    type: 'input',
    block_id: OBJECTION + note.id,
    label: plain(`${note.id}, ${note.label}: ${note.text}`, 600),
    hint: plain(
      `Raised by ${note.details.join(', ')}${note.quote ? `: “${oneLine(note.quote, 120)}”` : ''}`,
      400,
    ),
    optional: true,
    element: {
      type: 'radio_buttons',
      action_id: VALUE,
      options: choices.map(optionOf),
      initial_option: optionOf(choices[0]!),
    },
  }));
  const rest = objections.length - inputs.length;
  return [
    { type: 'header', text: plain('Open objections') },
    ...inputs,
    ...(rest > 0 ? [smallPrint(markup(`${rest} more are listed here once these are settled.`))] : []),
    {
      type: 'input',
      block_id: WAIVER,
      label: plain('Reason for waiving'),
      optional: true,
      element: textBox(),
    },
  ];
}
