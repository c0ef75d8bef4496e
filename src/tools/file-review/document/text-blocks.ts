import { asWritten } from '../page/as-written.ts';
import { lineStarts, MAX_BLOCKS, part, trimmed, type Part, type SplitDocument } from './part.ts';

export function splitPlainText(source: string): SplitDocument {
  const blocks: Part[] = [];
  const starts = [...lineStarts(source), source.length];
  let open: number | undefined;
  for (const [line, at] of starts.entries()) {
    if (source.slice(at, starts[line + 1]).trim()) open ??= at;
    else if (open !== undefined) {
      blocks.push(part(source, trimmed(source, { start: open, end: at }), asWritten));
      open = undefined;
      if (blocks.length > MAX_BLOCKS) break;
    }
  }
  return { blocks, renderGap: asWritten };
}
