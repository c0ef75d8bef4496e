import { createReadStream } from 'node:fs';
import { InvalidRequestError } from '../gate/errors.ts';
import { decodeText, readUpTo } from '../gate/text/encoding.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
};

export const inputName = (path: string): string => (path === '-' ? 'Standard input' : path);

/** The bytes of a file, or of standard input for `-`. Stops reading as soon as it passes the limit. */
export async function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  const stream = path === '-' ? process.stdin : createReadStream(path);
  const bytes = await readUpTo(stream, maxBytes).catch((error: NodeJS.ErrnoException) => {
    throw new InvalidRequestError(`Cannot read ${path}: ${CAUSES[error.code ?? ''] ?? error.message}.`, {
      cause: error,
    });
  });
  if (bytes) return bytes;
  throw new InvalidRequestError(`${inputName(path)} is over the limit of ${Math.round(maxBytes / 1024)} KB.`);
}

export async function readText(path: string, maxBytes: number): Promise<string> {
  return decodeText(await readBytes(path, maxBytes), inputName(path));
}
