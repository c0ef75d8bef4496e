import type { ComparedField, ComparedRun } from '../../gate/campaign/differences.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { revealHidden } from '../../gate/text/reveal.ts';
import { markedRuns } from '../../present/draft.ts';
import type { FormField } from '../../present/review-form.ts';
import type { DraftField } from '../../present/section.ts';
import { hiddenInput, markup, options, prose, verbatim, type Child } from '../markup/markup.ts';
import { digestOf, inputValue } from './form.ts';
import { offsetOnPage } from './quotes.ts';

const BOOLEANS = ['true', 'false'].map((word) => [word, word] as const);

/** Fields in which spacing and look-alike letters matter. */
const CODE = /\/(command|code|script|diff|patch|sql)$/i;

export const LEGEND = markup`<span class="soft">Unlike the others: <mark class="differs">new</mark>, <s>missing</s></span>`;

/** The inputs of a draft, with what the person has typed into them. */
export interface Editing {
  fields: FormField[];
  typed: Map<string, string>;
  problems: Record<string, string>;
}

export interface DraftOptions {
  /** Gives each field an input, which takes its place on request. */
  editing?: Editing | undefined;
  /** Where a campaign's draft departs from its template. */
  compared?: ComparedField[] | undefined;
  /** One of many, so previews stay shut. */
  brief?: boolean;
}

/** The card around the rows of the draft's fields. */
export function draftCard(rows: Child, url: string, { editing, compared }: DraftOptions): Child {
  const editable = editing !== undefined && editing.fields.length > 0;
  const buttons = markup`<button id="discard" name="step" value="discard" class="quiet" formnovalidate>Discard edits</button>
<button id="edit" name="step" value="edit" data-key="e" formnovalidate formaction="${url}#draft">Edit</button>`;
  return markup`<section class="card" id="draft">
<div class="top"><h2>Draft ${compared && LEGEND}</h2>${editable && buttons}</div>
${rows}
${editable && markup`<button id="preview" name="step" value="preview" formnovalidate formaction="${url}#changes">Preview edits</button>`}
</section>`;
}

export function fieldRow(
  field: DraftField,
  view: ReviewView,
  url: string,
  { editing, compared, brief }: DraftOptions,
): Child {
  const { id, path, text, locked, multiline, kind, html } = field;
  const label = html ? field.label.replace(/^html\b/i, 'HTML') : field.label;
  const editable = editing?.fields.find((one) => one.id === id);
  const long = (multiline && kind === 'text') || label.length > 24;
  // Where an input cannot spell out hidden characters, the text that does stays beside it.
  const replaced = editable !== undefined && inputValue(editable) === revealHidden(editable.value);
  const quotes = view.comments.flatMap(({ anchor, settled }) =>
    anchor?.path === path && !settled && anchor.quote ? anchor : [],
  );
  const marked = quotes.length === 0 && markedRuns(field, compared)?.map(comparedRun);
  return markup`<div class="field${long && ' long'}${CODE.test(path) && ' code'}" data-field="${id}">
<div class="name${path === '' && ' unseen'}"><span${editing && markup` id="name-${id}"`}>${label}</span>${editing !== undefined && locked && markup` <span class="tag">locked</span>`}</div>
<div class="text${replaced && ' replaced'}">${marked || withQuotesMarked(text, quotes)}</div>
${editing && editable && input(editable, editing)}
</div>${html && htmlBody(html, label, url, !brief)}`;
}

/** An HTML body as recipients may see it, and as it is written. The frame can run nothing and load nothing. */
function htmlBody(
  { id, source }: NonNullable<DraftField['html']>,
  label: string,
  url: string,
  previewOpen: boolean,
): Child {
  return markup`<div class="html-body">
<details class="looks"${previewOpen && ' open'}><summary>Preview <span class="soft">without remote images or unsent edits</span></summary>
<iframe sandbox loading="lazy" title="Preview of the HTML" src="${url}/preview/${id}"></iframe></details>
<details class="source"><summary>${label} source</summary><div class="text">${prose(source)}</div></details></div>`;
}

function comparedRun({ kind, text }: ComparedRun): Child {
  if (kind === 'same') return prose(text);
  if (kind === 'differs') return markup`<mark class="differs">${prose(text)}</mark>`;
  // What the draft lacks is drawn by the style sheet, so that it is never selected or quoted as part of the draft.
  return markup`<span class="lacks" role="img" aria-label="(Other drafts have: ${text})" title="Other drafts have this here. This one does not." data-words="${text}"></span>`;
}

function withQuotesMarked(value: string, quotes: { quote: string; at?: number | undefined }[]): Child {
  // Spelt out first, since a cut could part a joiner from the letters that make it ordinary.
  const text = revealHidden(value);
  const spans = quotes.map(({ quote, at }) => ({
    at: offsetOnPage(value, quote, at) ?? -1,
    quote: revealHidden(quote),
  }));
  const parts: Child[] = [];
  let end = 0;
  for (const { at, quote } of spans.toSorted((a, b) => a.at - b.at)) {
    if (at < end) continue;
    parts.push(prose(text.slice(end, at)), markup`<mark class="quoted">${prose(quote)}</mark>`);
    end = at + quote.length;
  }
  return [parts, prose(text.slice(end))];
}

function input(field: FormField, { typed, problems }: Editing): Child {
  const { id, kind, multiline } = field;
  const value = typed.get(id) ?? inputValue(field);
  const problem = problems[id];
  const hint = problem ?? (kind === 'boolean' ? undefined : field.hint);
  const common = markup`name="${id}" aria-labelledby="name-${id}" dir="auto"${hint !== undefined && markup` aria-describedby="hint-${id}"`}${problem !== undefined && markup` aria-invalid="true"`}`;
  const rows = value.split('\n').reduce((sum, line) => sum + Math.ceil((line.length + 1) / 70), 1);
  const control =
    kind === 'boolean'
      ? markup`<select ${common}>${options(BOOLEANS, value)}</select>`
      : multiline
        ? markup`<textarea ${common} rows="${Math.min(rows, 40)}">\n${verbatim(value)}</textarea>`
        : markup`<input ${common} value="${verbatim(value)}">`;
  return markup`<div class="input">${control}${hiddenInput(`was-${id}`, digestOf(inputValue(field)))}
${hint !== undefined && markup`<div id="hint-${id}" class="${problem ? 'problem' : 'soft'}">${hint}</div>`}</div>`;
}
