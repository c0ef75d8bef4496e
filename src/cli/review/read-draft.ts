import { extname } from 'node:path';
import { MAX_ATTACHMENT_BYTES } from '../../gate/content/attachments.ts';
import { InexactJsonError, parseExactly } from '../../gate/content/exact-json.ts';
import { InvalidRequestError, messageOf } from '../../gate/errors.ts';
import type { Content } from '../../gate/gate.ts';
import { inputName, readText } from '../../tools/read-input.ts';

export const DRAFT_FORMATS = ['text', 'json'] as const;
export type DraftFormat = (typeof DRAFT_FORMATS)[number];

/** Room for the attachments in base64. The content's own limit is checked by the gate. */
const MAX_FILE_BYTES = 3 * MAX_ATTACHMENT_BYTES;

/** A `.json` file is JSON, and so is standard input that parses as an object or a list. All else is text. */
export async function readDraft(
  file: string | undefined,
  format: DraftFormat | undefined,
  verb: string,
): Promise<Content> {
  if (file === undefined && process.stdin.isTTY)
    throw new InvalidRequestError(`Name the file to ${verb}, or pipe a draft in.`);
  const path = file ?? '-';
  const text = await readText(path, MAX_FILE_BYTES);
  const declared =
    format ?? (path === '-' ? undefined : extname(path).toLowerCase() === '.json' ? 'json' : 'text');
  if (declared === 'text' || text.trim() === '' || (!declared && !/^\s*[[{]/.test(text))) return text;
  try {
    return parseExactly(text) as Content;
  } catch (error) {
    if (!declared && !(error instanceof InexactJsonError) && !/^\s*\{\s*"/.test(text)) return text;
    throw new InvalidRequestError(
      `${inputName(path)} cannot be read as JSON: ${messageOf(error)}. Use --format text to review it as text.`,
    );
  }
}
