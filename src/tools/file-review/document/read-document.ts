import { InvalidRequestError } from '../../../gate/errors.ts';
import { splitHtml } from './html-blocks.ts';
import { splitMarkdown } from './markdown-blocks.ts';
import {
  MAX_BLOCKS,
  part,
  TooComplexError,
  trimmed,
  type Part,
  type Span,
  type SplitDocument,
} from './part.ts';
import { splitPlainText } from './text-blocks.ts';

export const MAX_FILE_BYTES = 5 * 1024 * 1024;

type Format = 'markdown' | 'html' | 'text';

export interface ReviewedDocument {
  name: string;
  source: string;
  format: Format;
  /** Why a Markdown or HTML file is read as plain paragraphs. */
  tooComplex?: string;
  /** By id: `b1`, `b2`, … */
  blocks: Map<string, Part>;
  /** The blocks and what lies between them. Only white space is in no part. */
  parts: (Part & { id?: string })[];
  tables: Span[];
}

const SPLITTERS = { markdown: splitMarkdown, html: splitHtml, text: splitPlainText };

export function readDocument(name: string, source: string): ReviewedDocument {
  const format = formatOf(name);
  try {
    return toDocument({ name, source, format }, SPLITTERS[format](source));
  } catch (error) {
    if (!(error instanceof TooComplexError)) throw error;
    return toDocument({ name, source, format: 'text', tooComplex: error.message }, splitPlainText(source));
  }
}

export function blockAt({ parts }: ReviewedDocument, offset: number | undefined): string {
  return offset === undefined ? '' : (parts.findLast(({ start }) => start <= offset)?.id ?? '');
}

function formatOf(name: string): Format {
  if (/\.(md|markdown|mdown|mkd|mdx)$/i.test(name)) return 'markdown';
  return /\.x?html?$/i.test(name) ? 'html' : 'text';
}

function toDocument(
  file: Omit<ReviewedDocument, 'blocks' | 'parts' | 'tables'>,
  split: SplitDocument,
): ReviewedDocument {
  const { name, source } = file;
  if (split.blocks.length > MAX_BLOCKS) {
    throw new InvalidRequestError(
      `${name} has more than ${MAX_BLOCKS.toLocaleString('en')} blocks. Split it and review the pieces.`,
    );
  }
  const blocks = new Map(split.blocks.map((block, index) => [`b${index + 1}`, block]));
  const parts: ReviewedDocument['parts'] = [];
  const addGapUpTo = (end: number): void => {
    const gap = trimmed(source, { start: parts.at(-1)?.end ?? 0, end });
    if (gap.end > gap.start) parts.push(part(source, gap, split.renderGap));
  };
  for (const [id, block] of blocks) {
    addGapUpTo(block.start);
    parts.push({ ...block, id });
  }
  addGapUpTo(source.length);
  return { ...file, blocks, parts, tables: split.tables ?? [] };
}
