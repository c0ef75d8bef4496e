import { revealHidden } from '../gate/text/reveal.ts';

const graphemes = new Intl.Segmenter();
const WIDE = /\p{Emoji_Presentation}|\ufe0f|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;

const charactersOf = (text: string): string[] =>
  Array.from(graphemes.segment(text), ({ segment }) => segment);
const widthOf = (text: string): number =>
  charactersOf(text).reduce((total, one) => total + (WIDE.test(one) ? 2 : 1), 0);

/** Aligned lines. Each cell stays on its line, so a title cannot pose as another row. */
export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => revealHidden(cell.replace(/\s*\n\s*|\t/g, ' '))));
  const padded = (cells[0] ?? []).slice(0, -1);
  const widths = padded.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, widthOf(row[column] ?? '')), 0),
  );
  return cells.map((row) =>
    row
      .map(
        (cell, column) =>
          cell + ' '.repeat(column < widths.length ? (widths[column] ?? 0) - widthOf(cell) : 0),
      )
      .join('  ')
      .trimEnd(),
  );
}

export function shorten(text: string, most: number): string {
  const characters = charactersOf(text.slice(0, most * 20));
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

export const utc = (time: string): string => time.slice(0, 19).replace('T', ' ');
