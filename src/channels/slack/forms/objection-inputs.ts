import type { KnownBlock } from '@slack/types';
import { samePerson, type Person } from '../../../gate/review/person.ts';
import type { Submission } from '../../../gate/review/submission.ts';
import type { ReviewView } from '../../../gate/review/view.ts';
import { oneLine } from '../../../gate/text/reveal.ts';
import { markup, option, plain, smallPrint } from '../text.ts';
import { chosenIn, textBox, VALUE, type SubmittedView } from './form.ts';

export const WAIVER = 'waiver';
const MOST_OBJECTIONS = 12;
const CHOICES = [
  option('Resolved', 'resolve'),
  option('Still stands', 'repeat'),
  option('Waive it', 'waive'),
];

export function objectionInputs(view: ReviewView, person: Person): KnownBlock[] {
  const open = view.comments.filter((comment) => comment.open);
  if (open.length === 0) return [];
  const inputs = open
    .slice(0, MOST_OBJECTIONS)
    .map(({ id, severity, text, by, author, anchor }): KnownBlock => ({
      type: 'input',
      block_id: `objection:${id}`,
      label: plain(`${id}, ${severity}: ${text}`, 600),
      hint: plain(
        `Raised by ${oneLine(by, 80)}${anchor?.quote ? ` on “${oneLine(anchor.quote, 120)}”` : ''}`,
      ),
      // An author's answer settles their own objection unless they repeat it, so they have to say which.
      optional: !samePerson(author, person),
      element: { type: 'radio_buttons', action_id: VALUE, options: CHOICES },
    }));
  const rest = open.length - inputs.length;
  return [
    { type: 'header', text: plain('Open objections') },
    ...inputs,
    ...(rest > 0
      ? [smallPrint(markup(`${rest} more stay open. They are listed here once these are settled.`))]
      : []),
    {
      type: 'input',
      block_id: WAIVER,
      label: plain('Reason for waiving'),
      optional: true,
      element: textBox(),
    },
  ];
}

/** An objection that the person did not settle in so many words still stands. */
export function readObjections(
  view: ReviewView,
  form: SubmittedView,
  typed: Map<string, string>,
): Pick<Submission, 'resolve' | 'repeat' | 'waive'> {
  const open = view.comments.filter((comment) => comment.open).map(({ id }) => id);
  const marked = (choice: string): string[] =>
    open.filter((id) => (chosenIn(form, `objection:${id}`) ?? 'repeat') === choice);
  const ids = marked('waive');
  return {
    resolve: marked('resolve'),
    repeat: marked('repeat'),
    ...(ids.length > 0 && { waive: { ids, reason: typed.get(WAIVER)?.trim() ?? '' } }),
  };
}
