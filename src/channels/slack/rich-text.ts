import type { RichTextBlock, RichTextElement } from '@slack/types';
import { splitText } from '../../gate/content/feedback/split-text.ts';
import { revealHidden } from '../../gate/text/reveal.ts';
import { LOCAL_TIME } from './text.ts';

/** Rich text is the one kind in which Slack reads nothing as markup, so all untrusted text goes through here. */
export interface Paragraph {
  kind: 'section' | 'quote' | 'preformatted';
  spans: Span[];
}

export interface Span {
  text: string;
  look?: keyof typeof STYLES | undefined;
  /** Shown in the reader's own zone, in place of `text`. */
  time?: number;
  /** Makes it a link. */
  url?: string;
}

const STYLES = {
  label: { bold: true },
  aside: { italic: true },
  code: { code: true },
  removed: { strike: true },
  added: { bold: true },
} as const;

/** Each span adds this to its length in the budget, which limits the number of spans in a message. */
const SPAN_COST = 12;
const SHORTEST_CUT = 80;
const BLOCK_BUDGET = 3000;

export function span(text: string, look?: Span['look']): Span {
  return { text: revealHidden(text).replaceAll('\r\n', '\n'), look };
}

export function paragraph(kind: Paragraph['kind'], ...spans: (Span | string)[]): Paragraph {
  return { kind, spans: spans.map((one) => (typeof one === 'string' ? span(one) : one)) };
}

export const line = (...spans: (Span | string)[]): Paragraph => paragraph('section', ...spans);
export const heading = (text: string): Paragraph => line(span(text, 'label'));

export function sizeOf(paragraphs: Paragraph[]): number {
  let size = 0;
  for (const { spans } of paragraphs)
    for (const { text, url = '' } of spans) size += text.length + url.length + SPAN_COST;
  return size;
}

/** As much as fits in `budget`, and the rest. Together they hold every character. */
export function take(paragraphs: Paragraph[], budget: number): [head: Paragraph[], rest: Paragraph[]] {
  let left = budget;
  for (const [index, { kind, spans }] of paragraphs.entries()) {
    for (const [at, { text, look, url = '' }] of spans.entries()) {
      left -= SPAN_COST + url.length;
      if (text.length <= left) {
        left -= text.length;
        continue;
      }
      const [fits = ''] = left < SHORTEST_CUT || url ? [] : splitText(text.slice(0, left + 1), left);
      const head = [...spans.slice(0, at), { text: fits, look }];
      const rest = [{ text: text.slice(fits.length), look, ...(url && { url }) }, ...spans.slice(at + 1)];
      return [
        [...paragraphs.slice(0, index), { kind, spans: head }],
        [{ kind, spans: rest }, ...paragraphs.slice(index + 1)],
      ];
    }
  }
  return [paragraphs, []];
}

/** One block, or none when there is no text: Slack refuses an empty one. */
export function richText(paragraphs: Paragraph[], blockId?: string): RichTextBlock[] {
  const elements = paragraphs
    .map(({ kind, spans }) => ({ type: `rich_text_${kind}` as const, elements: spans.flatMap(textElements) }))
    .filter((element) => element.elements.length > 0) as RichTextBlock['elements'];
  return elements.length === 0
    ? []
    : [{ type: 'rich_text', elements, ...(blockId && { block_id: blockId }) }];
}

/** An entity is split over two elements, so that it shows as typed whether or not Slack decodes them here. */
function textElements({ text, look, time, url }: Span): RichTextElement[] {
  const styled = look && { style: STYLES[look] };
  if (url) return [{ type: 'link', url, text, ...styled }];
  if (time)
    return [
      { type: 'date', timestamp: Math.floor(time / 1000), format: LOCAL_TIME, fallback: text, ...styled },
    ];
  return text
    .split(/(?<=&)(?=amp;|lt;|gt;)/)
    .filter((piece) => piece !== '')
    .map((piece) => ({ type: 'text', text: piece, ...styled }));
}

export function asTextFile(paragraphs: Paragraph[]): string {
  const marked = ({ text, look, url }: Span): string =>
    url ? `${text} <${url}>` : look === 'removed' ? `[-${text}-]` : look === 'added' ? `{+${text}+}` : text;
  return paragraphs
    .map(({ kind, spans }) => `${spans.map(marked).join('')}${kind === 'section' ? '\n' : '\n\n'}`)
    .join('');
}

/** Splits paragraphs into runs of at most `budget` each. */
export function paginate(paragraphs: Paragraph[], budget: number): Paragraph[][] {
  const [page, rest] = take(paragraphs, budget);
  return rest.length === 0 ? [page] : [page, ...paginate(rest, budget)];
}

/** The paragraphs whole, however long. */
export const textBlocks = (paragraphs: Paragraph[]): RichTextBlock[] =>
  paginate(paragraphs, BLOCK_BUDGET).flatMap((page) => richText(page));
