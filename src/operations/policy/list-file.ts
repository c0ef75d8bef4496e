import { extname } from 'node:path';
import { CsvError } from 'csv-parse/sync';
import { InvalidConfigError, messageOf } from '../../gate/errors.ts';
import { isMistyped, readEntry } from '../../gate/policy/list.ts';
import { looseName, plainText, readDomain } from '../../gate/policy/spelling.ts';
import { DELIMITERS, FIRST_RECORDS, isFilled, recordsOf } from '../../gate/text/csv.ts';
import { counted } from '../../gate/text/format.ts';

const COMMENT = /^\s*#+(?: |$)/;
/** Outside a table. `#general` and `#1042, sam@example.com` are entries. */
const COMMENTED_OUT = /^\s*#\p{L}.*[\s@]\S/u;
/** Excel's note of the delimiter, and Markdown's fence. */
const NOT_DATA = /^"?sep=.[",;\t]*$|^```\w*$/i;
const LONE_HEADER = /^(?:e?mail(?:address)?|address|domain)e?s?$/;
/** `"Lee, Kim" <kim@example.com>` is one cell. */
const QUOTED_NAMES = { relax_quotes: true, rtrim: false };

interface Row {
  /** Its first, if a cell holds line breaks. */
  line: number;
  cells: string[];
}

/** A row with only the cells that are entries. */
interface Picked extends Row {
  /** It should give an address or a domain, and does not. */
  isOdd?: boolean;
}

interface Header {
  above: string[][];
  delimiter: string;
  names: string[];
}

const isAddressHeader = (name: string): boolean => /mail|courriel|correo|addres|adress|recipient/.test(name);
const mistake = (line: number, message: string): Error => Object.assign(new Error(message), { line });

/** Also a mistyped address, but not a chat name such as `@ana`. */
const hasAddress = (text: string): boolean => /\S@|@[^\s@]+\.\S/.test(plainText(text));
const isDomain = (text: string): boolean =>
  readDomain(plainText(text.trim()).replace(/^\*?\./, 'a.'))?.includes('.') ?? false;
const isAddressOrDomain = (text: string): boolean => hasAddress(text) || isDomain(text);
const areMostly = (rows: Row[], test: (cell: string) => boolean): boolean =>
  rows.filter(({ cells }) => cells.some(test)).length > rows.length / 2;

const linesOf = (records: string[][]): number =>
  records.reduce((sum, cells) => sum + cells.join().split('\n').length, 0);

/** The rows after the first `skipped` lines. The parser is slow on every row whose width is not that of its first. */
function readRows(lines: string[], delimiter: string | string[], skipped: number): Row[] {
  const text = lines.slice(skipped).join('\n');
  const unclosed = (line: number): Error => mistake(line, 'A quotation mark is never closed.');
  let next = skipped + 1;
  try {
    return recordsOf(text, delimiter, QUOTED_NAMES).map((cells) => {
      const line = next;
      // The parser keeps an opening quote that was closed wrongly, and with it the rows between.
      if (cells.some((cell) => cell.startsWith('"') && cell.includes('\n'))) throw unclosed(line);
      next += linesOf([cells]);
      return { line, cells };
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw unclosed(
      next + linesOf(recordsOf(text, delimiter, { ...QUOTED_NAMES, skip_records_with_error: true })),
    );
  }
}

/** The widest of the first rows that has a wanted name, which skips a title above it. */
function findHeader(lines: string[], isWanted: (name: string) => boolean): Header | undefined {
  const text = lines.join('\n');
  const width = ({ names }: Header): number => names.filter(isFilled).length;
  return DELIMITERS.flatMap((delimiter) =>
    recordsOf(text, delimiter, { ...FIRST_RECORDS, ...QUOTED_NAMES }).map((names, at, records) => ({
      above: records.slice(0, at),
      delimiter,
      names,
    })),
  )
    .filter(({ names }) => names.some((name) => isWanted(looseName(name))) && !names.some(hasAddress))
    .toSorted((a, b) => width(b) - width(a) || a.above.length - b.above.length)[0];
}

const readTable = (lines: string[], { above, delimiter, names }: Header): Row[] =>
  readRows(lines, delimiter, linesOf(above)).filter(
    ({ cells }) => cells.some(isFilled) && cells.join() !== names.join(),
  );

function readColumns(lines: string[], columns: string[]): Picked[] {
  const wanted = columns.map(looseName);
  const header = findHeader(lines, (name) => wanted.includes(name));
  const names = header?.names.map(looseName) ?? [];
  const missing = columns.find((column) => !names.includes(looseName(column)));
  if (!header || missing) throw new Error(`No header names the column ${missing}.`);
  const first = names.findIndex((name) => wanted.includes(name));
  const rows = readTable(lines, header).flatMap(({ line, cells }) => {
    if (cells.slice(names.length).some(isFilled))
      throw mistake(
        line,
        `It has more cells than the header. Put quotes round a cell that holds "${header.delimiter}".`,
      );
    if (cells.length <= first)
      throw mistake(
        line,
        `It ends before the column ${header.names[first]}. Add the missing cells, even if empty.`,
      );
    const picked = cells.filter((cell, at) => wanted.includes(names[at] ?? '') && isFilled(cell));
    return picked.length > 0 ? { line, cells: picked } : [];
  });
  const ofAddresses = areMostly(rows, isAddressOrDomain);
  return rows.map((row) => ({ ...row, isOdd: ofAddresses && !row.cells.some(isAddressOrDomain) }));
}

/** Every address of a table that has them in one column. A row that has slipped sideways still gives its address. */
function readAddressTable(lines: string[], header: Header): Picked[] {
  const rows = readTable(lines, header);
  const aligned = rows.filter(({ cells }) => cells.length <= header.names.length);
  const columns = header.names.flatMap((name, at) => {
    const counts = isAddressHeader(looseName(name)) ? isAddressOrDomain : hasAddress;
    return aligned.some(({ cells }) => counts(cells[at] ?? '')) ? { name: name.trim(), at } : [];
  });
  if (columns.length > 1)
    throw new Error(
      `Several columns hold addresses. Say which to read, as in column: [${columns.map(({ name }) => name).join(', ')}].`,
    );
  const column = columns[0]?.at ?? -1;
  return [
    ...header.above.map((cells, at) => ({ line: at + 1, cells: cells.filter(hasAddress) })),
    ...rows.map(({ line, cells }) => {
      const picked = cells.filter((cell, at) => hasAddress(cell) || (at === column && isDomain(cell)));
      const isOdd = picked.length === 0 && (isFilled(cells[column] ?? '') || cells.some(isDomain));
      return { line, cells: picked, isOdd };
    }),
  ];
}

/** An entry a line. Of a line with addresses, only those count, and not the names or notes beside them. */
function readLines(written: string[], isCsv: boolean): Picked[] {
  const lines = written.map((line) => (COMMENTED_OUT.test(line) ? '' : line.replace(/\s#\s[^"]*$/, '')));
  const all = readRows(lines, DELIMITERS, Math.max(0, lines.findIndex(isFilled))).flatMap(({ line, cells }) =>
    cells.some(isFilled) ? { line, cells: cells.filter(isFilled) } : [],
  );
  const isHeader = ({ cells }: Row): boolean => cells.some((cell) => LONE_HEADER.test(looseName(cell)));
  const below = all.filter((row) => !isHeader(row) || row.cells.some(isAddressOrDomain));
  if (below.length === 0) return [];

  if (!all.some(({ cells }) => cells.some(hasAddress))) {
    const wide = all.filter(({ cells }) => cells.length > 1).length;
    if (isCsv ? wide > 0 : wide > 1 && wide === all.length)
      throw new Error('It has several columns. Say which to read, as in column: Name.');
  }
  // In a list of other things, such as tools, "email" is an entry.
  const ofAddresses = areMostly(below, isAddressOrDomain);
  return (ofAddresses ? below : all).map(({ line, cells }) => {
    if (ofAddresses ? cells.some(isAddressOrDomain) : cells.some(hasAddress))
      return { line, cells: cells.filter(isAddressOrDomain) };
    return { line, cells: cells.length > 1 ? lines.slice(line - 1, line) : cells, isOdd: ofAddresses };
  });
}

function pickCells(lines: string[], name: string, columns: string[] | undefined): Picked[] {
  if (columns) return readColumns(lines, columns);
  const header = lines.some(hasAddress) ? findHeader(lines, isAddressHeader) : undefined;
  return header && header.names.filter(isFilled).length > 1
    ? readAddressTable(lines, header)
    : readLines(lines, /\.[ct]sv/i.test(extname(name)));
}

function readEntries(text: string, name: string, columns?: string[]): { entries: string[]; odd: number[] } {
  if (/^\s*(?:[[{]\s*["{]|<[?!]|<html)/i.test(text)) throw new Error('It is not a text or CSV file.');
  const written = text.split(/\r\n?|\n/);
  const lines = written.map((line) => (COMMENT.test(line) || NOT_DATA.test(line) ? '' : line));
  const rows = pickCells(lines, name, columns);
  const entries = rows.flatMap(({ line, cells }) => {
    try {
      return cells.flatMap(readEntry);
    } catch (error) {
      throw mistake(line, messageOf(error));
    }
  });
  // An export that failed leaves an empty file, which would let everyone through.
  if (entries.length === 0 && !written.some((line) => COMMENT.test(line)))
    throw new Error('It has no entries. If that is meant, put a line in it such as "# nobody yet".');
  const odd = rows.filter(({ cells, isOdd }) => isOdd || cells.some(isMistyped));
  return { entries, odd: odd.map(({ line }) => line) };
}

/**
 * The entries of a text or CSV file. `warning` names the lines that should hold an address and do not: they cannot be
 * mailed as they stand, and must not hold back the rest of a long export.
 * @throws {InvalidConfigError} Its message starts with the file's name and, if one is at fault, the line.
 */
export function readListFile(
  text: string,
  name: string,
  columns?: string[],
): { entries: string[]; warning?: string } {
  try {
    const { entries, odd } = readEntries(text, name, columns);
    if (odd.length === 0) return { entries };
    const shown = `${odd.slice(0, 5).join(', ')}${odd.length > 5 ? ', …' : ''}`;
    return {
      entries,
      warning: `${name} has ${counted(odd.length, 'line')} whose address cannot be read: ${shown}.`,
    };
  } catch (error) {
    const { line } = error as { line?: number };
    throw new InvalidConfigError(`${name}${line ? `:${line}` : ''}: ${messageOf(error)}`);
  }
}
