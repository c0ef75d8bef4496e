import { extname } from 'node:path';
import { parse } from 'csv-parse/sync';
import { messageOf } from '../../gate/errors.ts';
import { readEntry } from '../../gate/policy/list.ts';
import { findAddresses, looseName, readDomain } from '../../gate/policy/spelling.ts';
import { counted } from '../../gate/text/format.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN = 12;
const COMMENT = /^\s*#+(?: |$)/;
/** Outside a table. `#general` and `#1042, sam@example.com` are entries. */
const COMMENTED_OUT = /^\s*#\p{L}.*[\s@]\S/u;
/** Excel's note of the delimiter, and Markdown's fence. */
const NOT_DATA = /^"?sep=.[",;\t]*$|^```\w*$/i;
const LONE_HEADER = /^(?:e?mail(?:address)?|address|domain)e?s?$/;

interface Cell {
  line: number;
  text: string;
}

interface Header {
  at: number;
  delimiter: string;
  names: string[];
}

const isFilled = (text: string): boolean => text.trim() !== '';
const isAddressHeader = (name: string): boolean => /mail|courriel|correo|addres|adress|recipient/.test(name);
const mistake = (line: number, message: string): Error => new Error(`line ${line}: ${message}`);

function cellsOf(line: string, delimiter: string | string[]): string[] {
  if (!line.includes('"')) return line.split(new RegExp(`[${[delimiter].flat().join('')}]`));
  const options = { delimiter, relax_quotes: true, ltrim: true, skip_records_with_error: true };
  return (parse(line, options) as string[][])[0] ?? [line];
}

/** The widest of the first rows that has a wanted name, which skips a title above it. */
function findHeader(lines: string[], isWanted: (name: string) => boolean): Header | undefined {
  const width = ({ names }: Header): number => names.filter(isFilled).length;
  return lines
    .slice(0, HEADER_WITHIN)
    .flatMap((line, at) =>
      DELIMITERS.map((delimiter) => ({ at, delimiter, names: cellsOf(line, delimiter) })),
    )
    .filter(({ names }) => names.some((name) => isWanted(looseName(name))) && !/\S@\S/.test(names.join()))
    .toSorted((a, b) => width(b) - width(a))[0];
}

/** The rows below a header. A row's line is its last, if a cell holds line breaks. */
function readRows(lines: string[], { at, delimiter, names }: Header): { line: number; cells: string[] }[] {
  const rows: { line: number; cells: string[] }[] = [];
  try {
    parse(lines.slice(at + 1).join('\n'), {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: true,
      on_record: (cells, { lines: line }) => void rows.push({ line: at + 1 + line, cells }),
    });
  } catch {
    throw mistake((rows.at(-1)?.line ?? at + 1) + 1, 'a quotation mark is never closed.');
  }
  return rows.filter(({ cells }) => cells.join() !== names.join());
}

function readColumns(lines: string[], columns: string[]): Cell[] {
  const header = findHeader(lines, (name) => columns.map(looseName).includes(name));
  const names = header?.names.map(looseName) ?? [];
  const missing = columns.find((column) => !names.includes(looseName(column)));
  if (!header || missing) throw new Error(`no header names the column ${missing}.`);
  return readRows(lines, header).flatMap(({ line, cells }) => {
    if (cells.slice(names.length).some(isFilled))
      throw mistake(
        line,
        `it has more cells than the header. Put quotes round a cell that holds "${header.delimiter}".`,
      );
    return cells.flatMap((text, at) =>
      columns.some((one) => looseName(one) === names[at]) ? { line, text } : [],
    );
  });
}

const isDomain = (text: string): boolean =>
  readDomain(text.trim().replace(/^\*?\./, 'a.'))?.includes('.') ?? false;

/** Every address of a table that has them in one column. A row that has slipped sideways still gives its address. */
function readAddressTable(lines: string[], header: Header): Cell[] {
  const rows = readRows(lines, header);
  const aligned = rows.filter(({ cells }) => cells.length <= header.names.length);
  const columns = header.names.flatMap((name, at) =>
    aligned.some(({ cells }) => /\S@\S/.test(cells[at] ?? '')) ? { name: name.trim(), at } : [],
  );
  if (columns.length > 1)
    throw new Error(
      `several columns hold addresses. Say which to read, as in column: [${columns.map(({ name }) => name).join(', ')}].`,
    );
  const above = readLines(lines.slice(0, header.at)).filter(({ text }) => text.includes('@'));
  return above.concat(
    rows.flatMap(({ line, cells }) =>
      cells.flatMap((text, at) =>
        (at === columns[0]?.at && isDomain(text)) || /\S@\S/.test(text) ? { line, text } : [],
      ),
    ),
  );
}

/** An entry a line. Of a line with addresses or domains, only those count, and not the names or notes beside them. */
function readLines(lines: string[]): Cell[] {
  return lines.flatMap((written, at) => {
    if (COMMENTED_OUT.test(written)) return [];
    const whole = written.replace(/\s#\s.*/, '').trim();
    const cells = cellsOf(whole, DELIMITERS).filter(isFilled);
    const addresses = cells.filter((cell) => cell.includes('@') || isDomain(cell));
    const texts = addresses.length > 0 ? addresses : cells.length > 1 ? [whole] : cells;
    return texts.filter((text) => !LONE_HEADER.test(looseName(text))).map((text) => ({ line: at + 1, text }));
  });
}

function readCells(lines: string[], name: string, columns: string[] | undefined): Cell[] {
  if (columns) return readColumns(lines, columns);
  if (lines.some((line) => line.includes('@'))) {
    const header = findHeader(lines, isAddressHeader);
    return header && header.names.filter(isFilled).length > 1
      ? readAddressTable(lines, header)
      : readLines(lines);
  }
  const filled = lines.filter(isFilled);
  const wide = filled.filter((line) => cellsOf(line, DELIMITERS).filter(isFilled).length > 1);
  if (filled.length === 1 && wide.length === 1 && findHeader(filled, isAddressHeader)) return [];
  if (/\.[ct]sv/i.test(extname(name)) ? wide.length > 0 : wide.length > 1 && wide.length === filled.length)
    throw new Error('it has several columns. Say which to read, as in column: Name.');
  return readLines(lines);
}

/**
 * The entries of a text or CSV file. `warning` names the lines that look like an address and are none: they cannot be
 * mailed as they stand, and must not hold back the rest of a long export.
 */
export function readListFile(
  text: string,
  name: string,
  columns?: string[],
): { entries: string[]; warning?: string } {
  if (/^\s*(?:[[{]\s*["{]|<[?!]|<html)/i.test(text)) throw new Error('it is not a text or CSV file.');
  const written = text.split(/\r\n?|\n/);
  const lines = written.map((line) => (COMMENT.test(line) || NOT_DATA.test(line) ? '' : line));
  const doubtful: number[] = [];
  const entries = readCells(lines, name, columns).flatMap(({ line, text: cell }) => {
    try {
      const read = readEntry(cell);
      if (read[0] !== cell && !read[0]?.startsWith('*@') && findAddresses(cell).doubtful) doubtful.push(line);
      else if (read[0] === cell && /\S@[^.]*$|@.*[@\s]/.test(cell)) doubtful.push(line);
      return read;
    } catch (error) {
      throw mistake(line, messageOf(error));
    }
  });
  // An export that failed leaves an empty file, which would let everyone through.
  if (entries.length === 0 && !written.some((line) => COMMENT.test(line)))
    throw new Error('it has no entries. If that is meant, put a line in it such as "# nobody yet".');
  if (doubtful.length === 0) return { entries };
  const shown = `${doubtful.slice(0, 5).join(', ')}${doubtful.length > 5 ? ', …' : ''}`;
  return {
    entries,
    warning: `${name} has ${counted(doubtful.length, 'line')} with an @ but no address: ${shown}.`,
  };
}
