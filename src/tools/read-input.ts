import { createReadStream } from 'node:fs';
import { InvalidRequestError, messageOf } from '../gate/errors.ts';
import { decodeText } from '../gate/text/encoding.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
};

export const inputName = (path: string): string => (path === '-' ? 'Standard input' : path);

/** The bytes of a file, or of standard input for `-`. Stops reading as soon as it passes the limit. */
export async function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk as Buffer);
      size += (chunk as Buffer).length;
      if (size > maxBytes) break;
    }
  } catch (error) {
    const cause = CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new InvalidRequestError(`Cannot read ${path}: ${cause}.`, { cause: error });
  }
  if (size > maxBytes) {
    throw new InvalidRequestError(
      `${inputName(path)} is over the limit of ${Math.round(maxBytes / 1024)} KB.`,
    );
  }
  return Buffer.concat(chunks);
}

export async function readText(path: string, maxBytes: number): Promise<string> {
  return decodeText(await readBytes(path, maxBytes), inputName(path));
}
