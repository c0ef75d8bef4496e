import type { Span } from '../../document/part.ts';
import type { DraftItem } from './draft.ts';
import { byId, element } from './elements.ts';

export interface SelectedText {
  part: HTMLElement;
  quote: string;
  /** As in `DraftComment`. */
  offset?: number;
}

const squeeze = (text: string): string => text.replace(/\s/g, '');

export const partOf = (block: string): HTMLElement | null => document.querySelector(`[data-hg="${block}"]`);

export function spanOf(part: HTMLElement): Span {
  const [start = 0, end = 0] = (part.dataset.span ?? '').split('-').map(Number);
  return { start, end };
}

export function showView(view: string, source: string): void {
  const sheet = byId('sheet');
  if (view === 'source' && !sheet.querySelector('.source')) {
    for (const part of sheet.querySelectorAll<HTMLElement>('[data-span]')) {
      const { start, end } = spanOf(part);
      part.append(element('pre', 'source', source.slice(start, end).replace(/\r\n?/g, '\n')));
    }
  }
  sheet.dataset.view = view;
}

/** The text selected in the file. A selection that runs over several blocks belongs to the first. */
export function selectedText(): (SelectedText & { box: DOMRect }) | undefined {
  const selection = getSelection();
  if (!selection?.rangeCount || selection.isCollapsed) return undefined;
  const range = selection.getRangeAt(0);
  if (!byId('sheet').contains(range.startContainer)) return undefined;

  // The browser's own text of a selection differs between browsers, in what it adds and what it skips.
  const pieces = visibleTexts(range.commonAncestorContainer)
    .filter((node) => range.intersectsNode(node))
    .map((node) => {
      const from = node === range.startContainer ? range.startOffset : 0;
      return { node, text: node.data.slice(from, node === range.endContainer ? range.endOffset : undefined) };
    });
  const part = pieces
    .find(({ text }) => text.trim())
    ?.node.parentElement?.closest<HTMLElement>('[data-span]');
  if (!part) return undefined;
  const quote = pieces.map(({ node, text }, index) =>
    sameLine(node, pieces[index - 1]?.node) ? text : ` ${text}`,
  );
  const box = [...range.getClientRects()].findLast(({ width }) => width > 0) ?? range.getBoundingClientRect();
  const before = visibleTexts(part).map((node) => {
    if (node === range.startContainer) return node.data.slice(0, range.startOffset);
    return range.comparePoint(node, 0) < 0 ? node.data : '';
  });
  return { part, quote: quote.join('').trim(), offset: squeeze(before.join('')).length, box };
}

function sameLine(node: Text, previous: Text | undefined): boolean {
  const line = 'p, li, td, th, dt, dd, div, pre, h1, h2, h3, h4, h5, h6, article';
  return node.parentElement?.closest(line) === previous?.parentElement?.closest(line);
}

function visibleTexts(root: Node): Text[] {
  const shown = byId('sheet').dataset.view === 'source' ? '#sheet .source' : '#sheet .preview';
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = root instanceof Text ? [root] : [];
  while (walker.nextNode()) nodes.push(walker.currentNode as Text);
  return nodes.filter((node) => node.parentElement?.closest(shown));
}

export function shownText(part: HTMLElement): string {
  return visibleTexts(part).reduce((text, { data }) => text + data, '');
}

export function markFeedback(items: DraftItem[]): void {
  for (const part of document.querySelectorAll('[data-marked]')) part.removeAttribute('data-marked');
  const ranges: Range[] = [];
  for (const item of items) {
    const part = partOf(item.block);
    if (!part) continue;
    const stops = item.kind === 'BLOCKER' || item.kind === 'MAJOR';
    if (stops || !part.dataset.marked) part.dataset.marked = stops ? 'objection' : 'remark';
    const range = item.kind === 'EDIT' ? rangeOf(part, item.before) : rangeOf(part, item.quote, item.offset);
    if (range) ranges.push(range);
  }
  if ('highlights' in CSS) CSS.highlights.set('quoted', new Highlight(...ranges));
}

/** The occurrence nearest to `offset`, which shifts a little between the preview and the source. */
function rangeOf(part: HTMLElement, quote: string, offset = 0): Range | undefined {
  const nodes = visibleTexts(part);
  const wanted = squeeze(quote);
  const shown = squeeze(shownText(part));
  const [first] = [shown.lastIndexOf(wanted, offset), shown.indexOf(wanted, offset)]
    .filter((at) => at >= 0)
    .toSorted((a, b) => Math.abs(a - offset) - Math.abs(b - offset));
  if (!wanted || first === undefined) return undefined;
  const range = new Range();
  let seen = 0;
  for (const node of nodes) {
    for (const { index } of node.data.matchAll(/\S/g)) {
      if (seen === first) range.setStart(node, index);
      if (++seen < first + wanted.length) continue;
      range.setEnd(node, index + 1);
      return range;
    }
  }
  return undefined;
}
