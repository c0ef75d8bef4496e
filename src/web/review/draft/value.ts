import type { ComparedField, ComparedRun } from '../../../gate/campaign/differences.ts';
import { byPath } from '../../../gate/content/by-path.ts';
import { revealHidden } from '../../../gate/text/reveal.ts';
import { markedRuns } from '../../../present/draft.ts';
import type { DraftField } from '../../../present/section.ts';
import { markup, prose, type Child } from '../../markup/markup.ts';
import { renderMarkdown } from './markdown.ts';
import { threadHtml, type Thread } from './threads.ts';

export interface DraftOptions {
  /** The review page's own path. */
  url: string;
  threads?: Thread[];
  /** Where a campaign's draft departs from its template. */
  compared?: ComparedField[] | undefined;
  /** One of many, so previews stay shut. */
  brief?: boolean;
}

const indexes = new WeakMap<Thread[], (path: string) => Thread[]>();

export function threadsOn({ path }: { path: string }, { threads }: DraftOptions): Thread[] {
  if (!threads?.length) return [];
  if (!indexes.has(threads))
    indexes.set(
      threads,
      byPath(threads, ({ field }) => field.path),
    );
  return indexes.get(threads)!(path);
}

/** A field's value, to be read, with the comments and changes that are about it. */
export function valueHtml(field: DraftField, options: DraftOptions): Child {
  const threads = threadsOn(field, options);
  const rendered = field.format === 'markdown' && !options.compared && renderMarkdown(field.text);
  if (rendered) {
    const open = !rendered.complete || threads.length > 0;
    return markup`<div class="markdown words" dir="auto">${rendered}</div>
<details class="source"${open && ' open'}><summary>Markdown source${!rendered.complete && markup` <span class="soft">has words that are not shown above</span>`}</summary>${textHtml(field, options, threads)}</details>`;
  }
  const text = textHtml(field, options, threads);
  if (!field.html) return text;
  const words = markup`<div class="soft caption">Its words and links</div>${text}`;
  const preview = previewFrame(field.html, options);
  return [options.brief ? [text, preview] : [preview, words], htmlSource(field.html)];
}

/** An HTML body as recipients may see it. The frame runs and loads nothing, and shares the origin only to be measured and redrawn. */
export function previewFrame(
  { id }: NonNullable<DraftField['html']>,
  { url, brief }: DraftOptions,
  update?: Child,
): Child {
  return markup`<details class="looks"${!brief && ' open'}><summary>Preview <span class="soft">without remote images</span></summary>
<iframe sandbox="allow-same-origin" loading="lazy"${update !== undefined && markup` name="preview-${id}"`} title="Preview of the HTML" src="${url}/preview/${id}"></iframe>${update}</details>`;
}

export function htmlSource({ source }: NonNullable<DraftField['html']>, note?: string): Child {
  return markup`<details class="source"><summary>HTML source <span class="soft">${note}</span></summary><div class="text">${prose(source)}</div></details>`;
}

/** @param inside The threads to draw here. The words of all the field's threads are marked. */
export function textHtml(field: DraftField, options: DraftOptions, inside: Thread[]): Child {
  if (!options.compared && threadsOn(field, options).length === 0)
    return markup`<div class="text words">${prose(field.text)}</div>`;
  const placed = threadsOn(field, options).filter(({ words }) => words);
  const compared = placed.every(({ words }) => words?.length === 0) && markedRuns(field, options.compared);
  // Spelt out first, since a cut could part a joiner from the letters that make it ordinary.
  const text = revealHidden(field.text);
  const lineEnd = ({ words }: Thread): number =>
    (words && text.indexOf('\n', words.at + Math.max(0, words.length - 1)) + 1) || text.length;
  const within = inside.filter((thread) => lineEnd(thread) < text.length);
  const below = inside.filter((thread) => !within.includes(thread));

  const quotes = placed.flatMap(({ words }) => words ?? []);
  const edges = quotes.flatMap(({ at, length }) => (length > 0 ? [at, at + length] : []));
  const cuts = [...new Set([0, ...edges, ...within.map(lineEnd), text.length])].toSorted((a, b) => a - b);
  const pieces = cuts.slice(1).map((end, index) => {
    const start = cuts[index]!;
    const words = compared
      ? runsBetween(compared, start, end === text.length ? Infinity : end).map(comparedRun)
      : prose(text.slice(start, end));
    const isQuoted = quotes.some(({ at, length }) => at <= start && end <= at + length);
    const following = within.filter((thread) => lineEnd(thread) === end);
    return [isQuoted ? markup`<mark class="quoted">${words}</mark>` : words, following.map(threadHtml)];
  });
  return markup`<div class="text words">${compared && text === '' ? compared.map(comparedRun) : pieces}</div>${below.map(threadHtml)}`;
}

/** The runs of a stretch of the spelt-out text. Missing words take no room, and go with what follows them. */
function runsBetween(runs: ComparedRun[], start: number, end: number): ComparedRun[] {
  let next = 0;
  return runs.flatMap((run) => {
    const at = next;
    if (run.kind === 'missing') return start <= at && at < end ? [run] : [];
    const spelt = revealHidden(run.text);
    next += spelt.length;
    const text = spelt.slice(Math.max(0, start - at), Math.max(0, end - at));
    return text === '' ? [] : [{ ...run, text }];
  });
}

function comparedRun({ kind, text, rare }: ComparedRun): Child {
  if (kind === 'same') return prose(text);
  if (kind === 'differs') return markup`<mark class="differs${rare && ' rare'}">${prose(text)}</mark>`;
  // What the draft lacks is drawn by the style sheet, so that it is never selected or quoted as part of the draft.
  return markup`<span class="lacks" role="img" aria-label="(Other drafts have: ${text})" title="Other drafts have this here. This one does not." data-words="${text}"></span>`;
}
