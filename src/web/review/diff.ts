import {
  abridgeRuns,
  describeChanges,
  type FieldChange,
  type Run,
} from '../../gate/content/feedback/changes.ts';
import type { FormReading } from '../../gate/content/feedback/read-fields.ts';
import { isHtmlPath, textHtmlMismatch } from '../../gate/content/html/bodies.ts';
import { wordingOf } from '../../gate/content/html/wording.ts';
import type { Json } from '../../gate/content/json.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { markup, prose, type Child } from '../markup/markup.ts';
import { fieldsOf } from './form.ts';

const CONTEXT_LENGTH = 120;

function run({ kind, text }: Run): Child {
  if (kind === 'same') return prose(text);
  // A changed line break has nothing to colour.
  const shown = prose(text.trim() === '' ? text.replaceAll('\n', '↵\n') : text);
  return kind === 'added' ? markup`<ins>${shown}</ins>` : markup`<del>${shown}</del>`;
}

function card(title: string, rows: Child): Child {
  return markup`<section class="card"><h2>${title}</h2><ul class="rows">${rows}</ul></section>`;
}

export function changeRows(changes: FieldChange[], context = CONTEXT_LENGTH): Child[] {
  return changes.map(
    ({ label, runs }) =>
      markup`<li><div class="name">${label}</div><div class="text">${abridgeRuns(runs, context).map(run)}</div></li>`,
  );
}

/** A reviewer's edit of an HTML body changes only words, so it reads best without the tags. */
export function inWords(change: FieldChange): FieldChange[] {
  const without = (kind: Run['kind']): string =>
    wordingOf(change.runs.map((one) => (one.kind === kind ? '' : one.text)).join(''));
  const reworded = isHtmlPath(change.path)
    ? describeChanges(without('added'), without('removed'), change.path)
    : [];
  return reworded.length > 0 ? reworded : [change];
}

const editsBetween = (before: Json, after: Json): FieldChange[] =>
  describeChanges(before, after).flatMap(inWords);

function diff(title: string, changes: FieldChange[], unchanged?: string): Child {
  const rows = changeRows(changes);
  if (rows.length > 0) return card(title, rows);
  return unchanged !== undefined && card(title, markup`<li>${unchanged}</li>`);
}

/** The person's edits that are not sent yet, or why they cannot be read. */
export function ownEdits(view: ReviewView, { content, problems }: FormReading): Child {
  if (!problems) {
    const edits = diff('Your edits', editsBetween(view.content, content));
    const warning = edits && textHtmlMismatch(view.original, content);
    return [edits, warning && markup`<p class="notice wary">${warning}</p>`];
  }
  const faulty = fieldsOf(view).filter(({ id }) => problems[id]);
  return card(
    'Your edits',
    faulty.map(({ id, label }) => markup`<li class="problem">${label}: ${problems[id]}</li>`),
  );
}

/** How the draft came to be as it is: reviewers' edits, and the agent's changes since the last round. */
export function earlierChanges({ original, content, editors, lastRound, round }: ReviewView): Child {
  return [
    diff(`Edited by ${editors.join(', ')}`, editsBetween(original, content)),
    lastRound?.content !== undefined &&
      diff(
        `Changes since round ${round - 1}`,
        describeChanges(lastRound.content, original),
        'None: the draft is the same.',
      ),
  ];
}
