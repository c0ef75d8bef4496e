import MarkdownIt from 'markdown-it';
import { revealHidden } from '../../../gate/text/reveal.ts';
import { parseUrl } from '../../../gate/text/url.ts';
import { escapeHtml, prose, type Markup } from '../../markup/markup.ts';

const MAX_LENGTH = 30_000;
const MAX_TOKENS = 20_000;
const MAX_HTML_LENGTH = 500_000;
const WORD = /[\p{L}\p{N}]+/gu;

// Without `reference`, a link definition stays in sight as text, and cannot hide a note.
const markdown = new MarkdownIt({ html: false, maxNesting: 20 }).disable('reference');
const { rules } = markdown.renderer;

const hostOf = (address: string): string => parseUrl(address)?.host || address;

rules['text'] = (tokens, index) => prose(tokens[index]!.content).html;
// Following a link or loading an image would count as the recipient's doing.
rules['link_open'] = (tokens, index) => {
  const address = String(tokens[index]!.attrGet('href'));
  return `<span class="link" title="${escapeHtml(address)}" data-host="${escapeHtml(hostOf(address))}">`;
};
rules['link_close'] = () => '</span>';
rules['image'] = (tokens, index) => {
  const image = tokens[index]!;
  const address = String(image.attrGet('src'));
  const host = address.startsWith('data:') ? 'embedded' : hostOf(address);
  return `<span class="image" title="${escapeHtml(address.slice(0, 500))}" data-host="${escapeHtml(host)}">Image: ${prose(image.content).html}</span>`;
};
// A draft's headings are not the page's.
rules['heading_open'] = (tokens, index) => `<p class="${tokens[index]!.tag}">`;
rules['heading_close'] = () => '</p>';
// The page's policy allows no style attribute.
for (const cell of ['th', 'td'])
  rules[`${cell}_open`] = (tokens, index) =>
    `<${cell} class="${String(tokens[index]!.attrGet('style') ?? '').replace('text-align:', '')}">`;

/** At least as many cells as its tables have. A short row is padded to the header's width, so a small text can ask for a huge page. */
function tableCells(source: string): number {
  let [cells, width] = [0, 0];
  for (const line of source.split(/\r\n?|\n/)) {
    if (/^[ \t]*$/.test(line)) width = 0;
    else if (/^[\s>|:-]+$/.test(line)) width = Math.max(width, line.match(/-+/g)?.length ?? 0);
    cells += width;
  }
  return cells;
}

export interface RenderedMarkdown extends Markup {
  /** False if the rendering drops words, such as a link's title or a table's surplus cells. */
  complete: boolean;
}

/** Markdown in which nothing runs, loads or can be followed. `undefined` when it is too large to render. */
export function renderMarkdown(source: string): RenderedMarkdown | undefined {
  if (source.length > MAX_LENGTH || tableCells(source) > source.length) return undefined;
  const tokens = markdown.parse(source, {});
  if (tokens.length > MAX_TOKENS) return undefined;
  const html = revealHidden(markdown.renderer.render(tokens, markdown.options, {}));
  if (html.length > MAX_HTML_LENGTH) return undefined;

  const drawn = tokens
    .flatMap((token) => token.children ?? token)
    .flatMap((token) => [
      token.content,
      token.type === 'list_item_open' || /^\w+$/.test(token.info) ? token.info : '',
      token.attrGet('href'),
      token.attrGet('src'),
    ]);
  const shown = new Map<string, number>();
  for (const word of drawn.join(' ').match(WORD) ?? []) shown.set(word, (shown.get(word) ?? 0) + 1);
  const complete = (source.match(WORD) ?? []).every(
    (word) => shown.set(word, (shown.get(word) ?? 0) - 1).get(word)! >= 0,
  );
  return { html, complete };
}
