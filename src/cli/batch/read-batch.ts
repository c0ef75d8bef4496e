import { extname } from 'node:path';
import { batchError } from '../../gate/campaign/prepare-drafts.ts';
import { parseExactly } from '../../gate/content/exact-json.ts';
import { InvalidRequestError, messageOf } from '../../gate/errors.ts';
import type { Content } from '../../gate/gate.ts';
import { decodeText } from '../../gate/text/encoding.ts';
import { inputName, readBytes } from '../../tools/read-input.ts';
import { readCsv, type Row } from './read-csv.ts';

const MAX_FILE_BYTES = 200 * 1024 * 1024;
const WORKBOOK = /^(?:504b0304|d0cf11e0)/;

export async function readBatch(path: string): Promise<{ rows: Row[]; notes: string[] }> {
  const name = inputName(path);
  const bytes = await readBytes(path, MAX_FILE_BYTES);
  if (WORKBOOK.test(bytes.subarray(0, 4).toString('hex')))
    throw new InvalidRequestError(`${name} is a workbook or an archive. Save the sheet as "CSV UTF-8".`);
  const text = decodeText(bytes, name);
  const extension = extname(path).toLowerCase();
  const isJson =
    /^\.(?:jsonl?|ndjson)$/.test(extension) || (!/^\.[ct]sv$/.test(extension) && /^\s*[[{]/.test(text));
  const batch = isJson ? { rows: readJson(text), notes: [] } : readCsv(text);
  if (batch.rows.length === 0) throw new InvalidRequestError(`${name} holds no drafts.`);
  return batch;
}

function readJson(text: string): Row[] {
  if (/^\s*\[/.test(text)) {
    try {
      return (parseExactly(text) as Content[]).map((draft, index) => ({ row: index + 1, draft }));
    } catch (error) {
      throw batchError([`The list cannot be read as JSON: ${messageOf(error)}.`]);
    }
  }
  const problems: string[] = [];
  const rows = text.split(/\r\n?|\n/).flatMap((line, index): Row[] => {
    try {
      return line.trim() === '' ? [] : [{ row: index + 1, draft: parseExactly(line.trim()) as Content }];
    } catch (error) {
      problems.push(`Row ${index + 1}: each line must be one draft in JSON: ${messageOf(error)}.`);
      return [];
    }
  });
  if (problems.length > 0) throw batchError(problems);
  return rows;
}
