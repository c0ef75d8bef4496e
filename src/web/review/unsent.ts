import type { Field } from '../../gate/content/feedback/fields.ts';
import { markup, prose, type Child } from '../markup/markup.ts';
import type { PostedForm } from './form.ts';

/** Shows typing whose input is gone, so that the person can copy it. */
export function unsent(typed: Partial<PostedForm>, fields: Field[] = []): Child {
  const { unsent: earlier = [], edits = [], comments = [], reason = '', waiveReason = '' } = typed;
  const entries: [label: string, text: string][] = [
    ...[...earlier, ...edits].map(({ id, value }): [string, string] => {
      const { label = 'Your edit', kind, choices } = fields.find((field) => field.id === id) ?? {};
      const chosen = choices?.find((choice) => choice.value === value)?.label;
      return kind === 'toggle' ? ['Your edit', label] : [label, chosen ?? value];
    }),
    ...comments.map(({ severity, quote, text }): [string, string] => [
      `Comment (${severity})${quote && ` on “${quote}”`}`,
      text.trim() === '' && quote !== '' ? '(no text)' : text,
    ]),
    ['Reason', reason],
    ['Reason for waiving', waiveReason],
  ];
  const rows = entries
    .filter(([, text]) => text.trim() !== '')
    .map(
      ([label, text]) =>
        markup`<li><div class="name">${label}</div><div class="text">${prose(text)}</div></li>`,
    );
  return (
    rows.length > 0 &&
    markup`<section class="card" id="unsent"><h2>What you typed <span class="soft">Not sent. Copy what you need.</span></h2><ul class="rows">${rows}</ul></section>`
  );
}
