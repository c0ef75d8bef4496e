import { parse, type Options } from 'csv-parse/sync';

export const DELIMITERS = [',', ';', '\t', '|'];

/** Reads as far as a header can be, below a title. A wrong delimiter must not make it fail. */
export const FIRST_RECORDS: Options = { to: 12, relax_quotes: true, skip_records_with_error: true };

export const isFilled = (cell: string): boolean => cell.trim() !== '';

/** The rows of a text whose lines end in `\n`, empty ones included. */
export const recordsOf = (text: string, delimiter: string | string[], options?: Options): string[][] =>
  parse(text, { delimiter, record_delimiter: '\n', relax_column_count: true, trim: true, ...options });
