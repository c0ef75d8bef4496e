import { abridgeRuns, type FieldChange, type Run } from '../../gate/content/feedback/changes.ts';
import { markup, prose, type Child } from '../markup/markup.ts';

const CONTEXT_LENGTH = 120;

export function changeRows(changes: FieldChange[], context?: number): Child[] {
  return changes.map(
    ({ label, runs }) => markup`<li><div class="name">${label}</div>${changedText(runs, context)}</li>`,
  );
}

export function changedText(runs: Run[], context = CONTEXT_LENGTH): Child {
  return markup`<div class="text">${abridgeRuns(runs, context).map(runHtml)}</div>`;
}

function runHtml({ kind, text }: Run): Child {
  if (kind === 'same') return prose(text);
  // A changed line break has nothing to colour.
  const shown = prose(text.trim() === '' ? text.replaceAll('\n', '↵\n') : text);
  return kind === 'added' ? markup`<ins>${shown}</ins>` : markup`<del>${shown}</del>`;
}
