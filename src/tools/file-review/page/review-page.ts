import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { revealHidden } from '../../../gate/text/reveal.ts';
import { escapeHtml, hashSource } from '../../../web/markup/markup.ts';
import type { PageData } from './browser/page-data.ts';
import { COMPOSER, feedbackPanel } from './controls.ts';
import { STYLES } from './styles.ts';

export const GENERATOR = '<meta name="generator" content="human-gate">';
const PARTS_IN_A_GROUP = 100;

interface PagePart {
  /** Absent for what lies between blocks. */
  id?: string;
  start: number;
  end: number;
  /** Markup that has been sanitised. */
  html: string;
  /** Whether the last round had no block with this text. */
  changed: boolean;
}

export interface ReviewPage extends PageData {
  maxRounds: number;
  sidecarPath: string;
  parts: PagePart[];
  notice: string;
}

/** Made from `browser/` by scripts/bundle.js. */
const BUNDLED_SCRIPT = '#built/src/tools/file-review/page/script.js';

const text = (value: string): string => escapeHtml(revealHidden(value));

/** One file that holds all it needs. Its policy lets nothing run but its own script, and nothing load but images. */
export function renderReviewPage({ maxRounds, sidecarPath, parts, notice, ...data }: ReviewPage): string {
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
<title>Review ${text(data.name)}</title>
<style>${STYLES}</style>
</head>
<body>
<header class="bar">
<h1>${text(data.name)} <span class="round">Round ${data.round} of ${maxRounds}</span></h1>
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
  const shown = revealHidden(html.replace(/\r\n?/g, '\n'));
  // Sanitised markup has no <section> or <article> tags, so it cannot close the two that hold it.
  const preview = `<article class="preview" role="none" dir="auto">${shown}</article>`;
  if (!id) return `<section class="part${shown ? '' : ' source-only'}" ${span}>${preview}</section>`;
  const label = `Comment on or edit ${id}${changed ? ', changed since the last round' : ''}`;
  const anchor = `<button type="button" class="anchor" aria-label="${label}">${id}</button>`;
  return `<section class="part${changed ? ' changed' : ''}" id="${id}" data-hg="${id}" ${span}>${anchor}${preview}</section>`;
}
