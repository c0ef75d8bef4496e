import type { ComparedField } from '../../gate/campaign/differences.ts';
import { formatSize, type Attachment } from '../../gate/content/attachments.ts';
import type { Field } from '../../gate/content/feedback/fields.ts';
import { unlistedFields } from '../../gate/content/feedback/unlisted-fields.ts';
import { readableValue } from '../../gate/content/html/bodies.ts';
import { labelOf, valueAt } from '../../gate/content/pointer.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { revealHidden } from '../../gate/text/reveal.ts';
import { LEGEND, withDifferences } from '../campaign/differences.ts';
import { hiddenInput, markup, options, prose, verbatim, type Child } from '../markup/markup.ts';
import { digestOf, fieldsOf, inputValue } from './form.ts';

/** Fields in which spacing and look-alike letters matter. */
const CODE = /\/(command|code|script|diff|patch|sql)$/i;

interface Editing {
  typed: Map<string, string>;
  problems: Record<string, string>;
}

interface Showing {
  /** Gives each field an input, which takes its place on request. */
  editing?: Editing;
  compared?: ComparedField[] | undefined;
  /** One of many, so previews stay shut. */
  brief?: boolean;
}

/** All of the content. */
export function draft(view: ReviewView, url: string, showing: Showing): Child {
  const editable = showing.editing !== undefined && shownFields(view).some(({ locked }) => !locked);
  const buttons = markup`<button id="discard" name="step" value="discard" class="quiet" formnovalidate>Discard edits</button>
<button id="edit" name="step" value="edit" data-key="e" formnovalidate formaction="${url}#draft">Edit</button>`;
  return markup`<section class="card" id="draft">
<div class="top"><h2>Draft ${showing.compared && LEGEND}</h2>${editable && buttons}</div>
${fieldRows(view, url, showing)}
${editable && markup`<button id="preview" name="step" value="preview" formnovalidate formaction="${url}#changes">Preview edits</button>`}
</section>
${attachmentList(view, url)}`;
}

export function fieldRows(view: ReviewView, url: string, showing: Showing): Child {
  return shownFields(view).map((field, index, all) => {
    if (field.html !== 'source') return row(view, field, showing);
    // A body of images alone has no wording, but it has link targets to read.
    const hasWording = all[index - 1]?.html === 'wording';
    return [
      !hasWording && row(view, { ...field, label: labelOf(field.path) }, showing),
      htmlBody(field, url, !showing.brief),
    ];
  });
}

export function attachmentList({ attachments }: ReviewView, url: string): Child {
  const rows = attachments.map((file, index) => attachment(file, `${url}/attachments/${index}`));
  return (
    rows.length > 0 &&
    markup`<section class="card"><h2>Attachments</h2><ul class="rows">${rows}</ul></section>`
  );
}

export function shownFields(view: ReviewView): Field[] {
  return unlistedFields(fieldsOf(view), view.attachments, ['contentType', 'path', 'href']);
}

function row(view: ReviewView, field: Field, { editing, compared }: Showing): Child {
  const { id, label, path, value, locked, multiline, kind, html } = field;
  const text = html ? readableValue(valueAt(view.content, path) as string, path) : value;
  const hasInput = editing !== undefined && !locked;
  const long = (multiline && kind === 'text') || label.length > 24;
  const name = `name${path === '' ? ' unseen' : ''}`;
  // Where an input cannot spell out hidden characters, the text that does stays beside it.
  const replaced = hasInput && inputValue(field) === revealHidden(value);
  const quotes = view.comments.flatMap(
    ({ anchor, settled }) => (anchor?.path === path && !settled && anchor.quote) || [],
  );
  return markup`<div class="field${long && ' long'}${CODE.test(path) && ' code'}" data-field="${id}">
<div class="${name}"><span${editing && markup` id="name-${id}"`}>${html ? htmlLabel(label) : label}</span>${editing !== undefined && locked && markup` <span class="tag">locked</span>`}</div>
<div class="text${replaced && ' replaced'}">${(quotes.length === 0 && withDifferences(field, text, compared)) || withQuotesMarked(text, quotes)}</div>
${hasInput && input(field, editing)}
</div>`;
}

function withQuotesMarked(value: string, quotes: string[]): Child {
  // Spelt out first, since a cut could part a joiner from the letters that make it ordinary.
  const text = revealHidden(value);
  const spans = quotes.map(revealHidden).map((quote) => ({ at: text.indexOf(quote), quote }));
  const parts: Child[] = [];
  let end = 0;
  for (const { at, quote } of spans.toSorted((a, b) => a.at - b.at)) {
    if (at < end) continue;
    parts.push(prose(text.slice(end, at)), markup`<mark class="quoted">${prose(quote)}</mark>`);
    end = at + quote.length;
  }
  return [parts, prose(text.slice(end))];
}

function input(field: Field, { typed, problems }: Editing): Child {
  const { id, kind, multiline, html } = field;
  const value = typed.get(id) ?? inputValue(field);
  const problem = problems[id];
  const hint =
    problem ??
    (kind === 'list'
      ? 'One a line.'
      : html && 'Only the words change. Formatting and link targets stay as they are.');
  const common = markup`name="${id}" aria-labelledby="name-${id}" dir="auto"${hint !== undefined && markup` aria-describedby="hint-${id}"`}${problem !== undefined && markup` aria-invalid="true"`}`;
  const rows = value.split('\n').reduce((sum, line) => sum + Math.ceil((line.length + 1) / 70), 1);
  const control =
    kind === 'boolean'
      ? markup`<select ${common}>${options(
          [
            ['true', 'true'],
            ['false', 'false'],
          ],
          value,
        )}</select>`
      : multiline
        ? markup`<textarea ${common} rows="${Math.min(rows, 40)}">\n${verbatim(value)}</textarea>`
        : markup`<input ${common} value="${verbatim(value)}">`;
  return markup`<div class="input">${control}${hiddenInput(`was-${id}`, digestOf(inputValue(field)))}
${hint !== undefined && markup`<div id="hint-${id}" class="${problem ? 'problem' : 'soft'}">${hint}</div>`}</div>`;
}

function attachment({ filename, contentType, bytes, location }: Attachment, url: string): Child {
  const type = contentType !== undefined && ` · ${contentType}`;
  if (!bytes) {
    return markup`<li>${prose(filename)} <span class="tag wary">Not reviewed</span>
<p class="soft">Given by path or URL, so nobody can open it here and it may change: ${prose(location ?? '')}${type}</p></li>`;
  }
  return markup`<li><a href="${url}" download>${prose(filename)}</a> <span class="soft">${formatSize(bytes.size)}${type}</span></li>`;
}

export const htmlLabel = (label: string): string => label.replace(/^html\b/i, 'HTML');

/** An HTML body as recipients may see it, and as it is written. The frame can run nothing and load nothing. */
export function htmlBody({ id, label, value }: Field, url: string, previewOpen: boolean): Child {
  return markup`<div class="html-body">
<details class="looks"${previewOpen && ' open'}><summary>Preview <span class="soft">without remote images or unsent edits</span></summary>
<iframe sandbox loading="lazy" title="Preview of the HTML" src="${url}/preview/${id}"></iframe></details>
<details class="source"><summary>${htmlLabel(label)}</summary><div class="text">${prose(value)}</div></details></div>`;
}
