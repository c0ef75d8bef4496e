import { CsvError } from 'csv-parse/sync';
import { batchError } from '../../gate/campaign/prepare-drafts.ts';
import { messageOf } from '../../gate/errors.ts';
import type { Content } from '../../gate/gate.ts';
import { DELIMITERS, FIRST_RECORDS, isFilled, recordsOf } from '../../gate/text/csv.ts';

export interface Row {
  /** The line of a JSON Lines file, the row of a spreadsheet, or the place in a JSON list. From 1. */
  row: number;
  draft: Content;
}

/** Spelt as nodemailer spells them, whatever their case in the file. */
const MAIL_FIELDS = ['to', 'cc', 'bcc', 'from', 'replyTo', 'subject', 'text', 'html', 'body'];

const mailField = (cell: string): string | undefined =>
  MAIL_FIELDS.find((name) => name.toLowerCase() === cell.replace(/[\s_:-]/g, '').toLowerCase());

/** A lone mail field, such as `text`, may be a value, so its row must also be wider than the rows above. */
function namesMailFields(cells: string[], at: number, records: string[][]): boolean {
  const named = cells.filter(mailField).length;
  const isNarrower = (above: string[]): boolean =>
    above.filter(isFilled).length < cells.filter(isFilled).length;
  return named > 1 || (named === 1 && records.slice(0, at).every(isNarrower));
}

/** The header is the first row that names mail fields, which skips a title above it. Failing that, the first row. */
function findHeader(text: string, delimiters: string[]): { delimiter: string; at: number } {
  const candidates = delimiters.map((delimiter) => {
    const records = recordsOf(text, delimiter, FIRST_RECORDS);
    const named = records.findIndex(namesMailFields);
    const at = named >= 0 ? named : records.findIndex((cells) => cells.some(isFilled));
    return { delimiter, at, score: (named >= 0 ? 1000 : 0) + (records[at]?.filter(isFilled).length ?? 0) };
  });
  return candidates.reduce((best, other) => (other.score > best.score ? other : best));
}

function namesOf(header: string[], row: number): string[] {
  const names = header.map((cell) => mailField(cell) ?? cell.trim());
  if (names.some((name) => /\S@\S|\n/.test(name) || name.length > 100))
    throw batchError([`Row ${row} looks like a draft. Put a header above it, such as: to,subject,body`]);
  const twice = names.find((name, index) => name !== '' && names.indexOf(name) !== index);
  if (twice) throw batchError([`Row ${row}: two columns are named ${twice}. Rename one.`]);
  return names;
}

/** A draft a row, with the header's names as its fields. Rows are numbered as a spreadsheet shows them. */
export function readCsv(source: string): { rows: Row[]; notes: string[] } {
  // Line ends are normalised, so that saving the file on another system does not change the drafts.
  const [, declared, text = ''] =
    /^(?:"?sep=(.)"?[,;\t]*\n)?([^]*)$/i.exec(source.replace(/\r\n?/g, '\n')) ?? [];
  const { delimiter, at } = findHeader(text, declared ? [declared] : DELIMITERS);
  const records = readRecords(text, delimiter);
  const header = records[at] ?? [];
  const names = namesOf(header, at + 1);
  const width = names.filter(isFilled).length;
  const filled = records.slice(at + 1).filter((cells) => cells.some(isFilled));
  // Some programs drop a row's empty last cells, so a short row is refused only if other rows always fill them.
  const needed =
    1 +
    names.findLastIndex((name, column) => {
      const given = filled.flatMap((cells) => cells[column] ?? []);
      return name !== '' && given.length > filled.length / 2 && given.every(isFilled);
    });
  const problems: string[] = [];

  const rows = records.flatMap((cells, index): Row[] => {
    const row = index + 1;
    if (index <= at || !cells.some(isFilled) || cells.join() === header.join()) return [];
    const stray = cells.findIndex((cell, column) => isFilled(cell) && !names[column]);
    if (stray >= 0) {
      problems.push(
        `Row ${row}: column ${stray + 1} has text but no name. Name it in the header, or put quotes round a cell that holds ${JSON.stringify(delimiter)}.`,
      );
    } else if (width > 1 && cells.filter(isFilled).length === 1) {
      problems.push(
        `Row ${row}: only one of ${width} cells is filled. Remove the row, or put quotes round a cell that holds a line break.`,
      );
    } else if (cells.length < needed) {
      problems.push(
        `Row ${row}: it ends before the column ${names[cells.length]}. Add the missing cells, even if empty.`,
      );
    }
    const fields = names.flatMap((name, column) =>
      name === '' ? [] : [[name, cells[column]?.trim() ?? '']],
    );
    return [{ row, draft: Object.fromEntries(fields) as object }];
  });
  if (problems.length > 0) throw batchError(problems);
  const hasTitle = records.slice(0, Math.max(at, 0)).flat().some(isFilled);
  return { rows, notes: hasTitle ? [`The header is row ${at + 1}. What stands above it is left out.`] : [] };
}

function readRecords(text: string, delimiter: string): string[][] {
  try {
    return recordsOf(text, delimiter);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const problem = error.code.includes('QUOTE')
      ? 'a quotation mark is out of place or never closed. Put quotes round the cell, and double those inside it.'
      : messageOf(error);
    throw batchError([`Row ${Number(error['records']) + 1}: ${problem}`]);
  }
}
