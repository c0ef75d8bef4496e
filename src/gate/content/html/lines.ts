import type { Piece, TextPiece } from './pieces.ts';

/** Where one UTF-16 unit of a line comes from. The units of one entity share a span. */
export interface Origin {
  start: number;
  end: number;
  piece: TextPiece;
}

/** The words between two breaks, with white space collapsed. Hidden words are a line of their own. */
export interface Line {
  text: string;
  origins: Origin[];
  hidden: boolean;
  /** What separates it from the line before. */
  gap: '' | '\n' | '\n\n';
}

export function linesOf(pieces: readonly Piece[]): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  let gap: Line['gap'] = '\n';
  let space: Origin | undefined;

  function add(character: string, origin: Origin): void {
    if (/\s/.test(character)) return void (space ??= origin);
    const { hidden } = origin.piece;
    if (line?.hidden !== hidden) {
      line = { text: '', origins: [], hidden, gap: lines.length === 0 ? '' : gap };
      lines.push(line);
      gap = '\n';
    } else if (space) {
      line.text += ' ';
      line.origins.push(space);
    }
    space = undefined;
    line.text += character === '\0' ? '\ufffd' : character;
    line.origins.push(origin);
  }

  for (const piece of pieces) {
    if (piece.kind === 'break') {
      line = undefined;
      if (piece.gap === 'paragraph') gap = '\n\n';
    } else if (piece.kind === 'entity') {
      for (const unit of piece.text.split('')) add(unit, { start: piece.start, end: piece.end, piece });
    } else if (piece.kind === 'text') {
      for (const { 0: found, index } of piece.text.matchAll(/\s+|[^]/g))
        add(found, { start: piece.start + index, end: piece.start + index + found.length, piece });
    }
  }
  return lines;
}
