import type { KnownBlock } from '@slack/types';
import { oneLine } from '../../../gate/text/reveal.ts';
import type { ReviewForm } from '../../../present/review-form.ts';
import { markup, plain, smallPrint } from '../text.ts';
import { optionOf, textBox, VALUE } from './form.ts';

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
