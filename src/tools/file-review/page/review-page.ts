import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { revealHidden } from '../../../gate/text/reveal.ts';
import { escapeHtml, hashSource } from '../../../web/markup/markup.ts';
import { quoteFinder } from '../document/find-text.ts';
import { blockAt, type ReviewedDocument } from '../document/read-document.ts';
import type { Objection } from '../rounds/objections.ts';
import type { PageData } from './browser/page-data.ts';
import { COMPOSER, feedbackPanel } from './controls.ts';
import { STYLES } from './styles.ts';

export const GENERATOR = '<meta name="generator" content="human-gate">';
const PARTS_IN_A_GROUP = 100;

interface Round extends Omit<PageData, 'name' | 'source' | 'earlier'> {
  maxRounds: number;
  sidecarPath: string;
  earlier: Objection[];
  /** The text of the round before, against which changed blocks are marked. */
  previous: ReviewedDocument | undefined;
}

/** `changed` is whether the last round had no block with this text. */
type PagePart = ReviewedDocument['parts'][number] & { changed: boolean };

/** Made from `browser/` by scripts/bundle.js. */
const BUNDLED_SCRIPT = '#built/src/tools/file-review/page/script.js';

const text = (value: string): string => escapeHtml(revealHidden(value));

/** One file that holds all it needs. Its policy lets nothing run but its own script, and nothing load but images. */
export function buildPage(
  document: ReviewedDocument,
  { maxRounds, sidecarPath, previous, ...round }: Round,
): string {
  const { name, source } = document;
  const findQuote = quoteFinder(document);
  const earlier = round.earlier.map((one) => ({
    ...one,
    block: blockAt(document, findQuote(one.quote)?.start),
  }));
  const data: PageData = { ...round, name, source, earlier };
  const parts = markChanges(document, previous);
  const notice = noticeOf(document, parts);
  const script = readFileSync(createRequire(import.meta.url).resolve(BUNDLED_SCRIPT), 'utf8');
  const policy = `default-src 'none'; script-src ${hashSource(script)}; style-src ${hashSource(STYLES)}; img-src https: data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${GENERATOR}
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Review ${text(name)}</title>
<style>${STYLES}</style>
</head>
<body>
<header class="bar">
<h1>${text(name)} <span class="round">Round ${data.round} of ${maxRounds}</span></h1>
<a class="to-feedback" href="#feedback">Feedback<span id="count"></span></a>
<form id="views" autocomplete="off"><fieldset class="segments"><legend class="unseen">View</legend>
<label><input type="radio" name="view" value="preview" checked>Preview</label>
<label><input type="radio" name="view" value="source">Source</label>
</fieldset></form>
</header>
<main id="sheet" data-view="preview" aria-label="The file under review">
<noscript><p class="notice">Scripts are off. Read here, and type your feedback into ${text(sidecarPath)}.</p></noscript>
${notice ? `<p class="notice">${text(notice)}</p>` : ''}
${groups(parts)}
</main>
${feedbackPanel(text(sidecarPath))}
${COMPOSER}
<script type="application/json" id="page-data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

function markChanges(
  { source, parts }: ReviewedDocument,
  previous: ReviewedDocument | undefined,
): PagePart[] {
  const known =
    previous && new Set(previous.parts.map(({ start, end }) => previous.source.slice(start, end)));
  return parts.map((part) => ({
    ...part,
    changed: known?.has(source.slice(part.start, part.end)) === false,
  }));
}

function noticeOf({ tooComplex, format }: ReviewedDocument, parts: PagePart[]): string {
  const notices = [
    tooComplex && `This file is shown as written, because ${tooComplex}.`,
    format === 'html' && 'The preview leaves out styles, scripts, frames and comments. Source shows all.',
    parts.some(({ id, changed }) => id && changed) &&
      'Blocks with a green number changed since the last round.',
  ];
  return notices.filter(Boolean).join(' ');
}

/** In a long file, the browser lays out only the groups that are on screen. */
function groups(parts: PagePart[]): string {
  const markup: string[] = [];
  for (let at = 0; at < parts.length; at += PARTS_IN_A_GROUP) {
    const group = parts.slice(at, at + PARTS_IN_A_GROUP).map(renderPart);
    markup.push(
      `<section${parts.length > 5 * PARTS_IN_A_GROUP ? ' class="lazy"' : ''}>\n${group.join('\n')}\n</section>`,
    );
  }
  return markup.join('\n');
}

function renderPart({ id, start, end, html, changed }: PagePart): string {
  const span = `data-span="${start}-${end}"`;
  const shown = revealHidden(html().replace(/\r\n?/g, '\n'));
  // Sanitised markup has no <section> or <article> tags, so it cannot close the two that hold it.
  const preview = `<article class="preview" role="none" dir="auto">${shown}</article>`;
  if (!id) return `<section class="part${shown ? '' : ' source-only'}" ${span}>${preview}</section>`;
  const label = `Comment on or edit ${id}${changed ? ', changed since the last round' : ''}`;
  const anchor = `<button type="button" class="anchor" aria-label="${label}">${id}</button>`;
  return `<section class="part${changed ? ' changed' : ''}" id="${id}" data-hg="${id}" ${span}>${anchor}${preview}</section>`;
}
