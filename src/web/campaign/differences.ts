import type { ComparedField, ComparedRun } from '../../gate/campaign/differences.ts';
import type { Field } from '../../gate/content/feedback/fields.ts';
import { isWithin } from '../../gate/content/pointer.ts';
import { revealHidden } from '../../gate/text/reveal.ts';
import { markup, prose, type Child } from '../markup/markup.ts';

export const LEGEND = markup`<span class="soft">Unlike the others: <mark class="differs">new</mark>, <s>missing</s></span>`;

function stretch({ kind, text }: ComparedRun): Child {
  if (kind === 'same') return prose(text);
  // What the draft lacks is drawn by the style sheet, so that it is never selected or quoted as part of the draft.
  if (kind === 'missing')
    return markup`<span class="lacks" role="img" aria-label="(Other drafts have: ${text})" title="Other drafts have this here. This one does not." data-words="${text}"></span>`;
  return markup`<mark class="differs">${prose(text)}</mark>`;
}

/** A field's `text` with its departures from the template marked. Nothing unless the marks spell exactly that text. */
export function withDifferences(field: Field, text: string, compared: ComparedField[] = []): Child {
  const runs = compared
    .filter(({ path }) => isWithin(path, field.path))
    .flatMap(({ runs: own }, index): ComparedRun[] =>
      index > 0 ? [{ kind: 'same', text: '\n' }, ...own] : own,
    );
  const spelt = runs.map((run) => (run.kind === 'missing' ? '' : revealHidden(run.text))).join('');
  return runs.length > 0 && spelt === revealHidden(text) && runs.map(stretch);
}
