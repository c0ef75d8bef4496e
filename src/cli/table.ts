import stringWidth from 'string-width';
import { revealHidden } from '../gate/text/reveal.ts';

const graphemes = new Intl.Segmenter();

/** Aligned lines. Each cell stays on its line, so a title cannot pose as another row. */
export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => revealHidden(cell.replace(/\s*\n\s*|\t/g, ' '))));
  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) => cells.reduce((most, row) => Math.max(most, stringWidth(row[column] ?? '')), 0));
  const pad = (cell: string, column: number): string =>
    cell + ' '.repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(cell)));
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

export function shorten(text: string, most: number): string {
  const characters = Array.from(graphemes.segment(text.slice(0, most * 20)), ({ segment }) => segment);
  return characters.length > most ? `${characters.slice(0, most - 1).join('')}…` : text;
}

export const utc = (time: string): string => time.slice(0, 19).replace('T', ' ');
