import type { ReviewView } from '../../gate/review/view.ts';
import { canEdit } from '../../present/review-form.ts';
import type { DraftField } from '../../present/section.ts';
import { markup, type Child } from '../markup/markup.ts';
import { editorHtml } from './draft/editor.ts';
import { draftHtml } from './draft/reading.ts';
import type { DraftOptions } from './draft/value.ts';
import type { FormInputs } from './inputs.ts';

export const LEGEND = markup`<span class="soft">Unlike the others: <mark class="differs">filled in</mark>, <mark class="differs rare">new</mark>, <s>missing</s></span>`;

/** The draft's card. Unless it is large, its inputs come with the page, so that Edit needs no request. Threads go with whichever is in sight. */
export function draftCard(
  view: ReviewView,
  fields: DraftField[],
  options: DraftOptions,
  inputs: FormInputs | undefined,
  attachments: Child,
): Child {
  const { url, compared } = options;
  const editable =
    inputs !== undefined && (inputs.editing ? inputs.editing.fields.length > 0 : canEdit(view));
  const isEditing = editable && inputs.isEditing;
  const buttons = markup`<button id="discard" name="step" value="discard" class="quiet" formnovalidate>Discard edits</button>
<button id="edit" name="step" value="edit" data-key="e" formnovalidate${inputs?.isLarge ? ' data-large' : markup` formaction="${url}#draft"`}>Edit</button>`;
  const editor =
    editable &&
    inputs.editing &&
    markup`<div class="editor">${editorHtml(view, fields, inputs.editing, isEditing ? options : { ...options, threads: [] })}
<button id="preview" class="unscripted" name="step" value="preview" formnovalidate formaction="${url}#changes">Preview edits</button></div>`;
  return markup`<section class="card" id="draft">
<div class="top"><h2>Draft ${compared && LEGEND}</h2>${editable && buttons}</div>
${!isEditing && markup`<div class="reading">${draftHtml(view, fields, options)}</div>`}${editor}${attachments}
</section>`;
}
