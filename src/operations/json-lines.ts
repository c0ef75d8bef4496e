import { createReadStream } from 'node:fs';
import { parseObject } from '../gate/content/json.ts';
import { InvalidRequestError, messageOf } from '../gate/errors.ts';
import { encodingOf } from '../gate/text/encoding.ts';

/** Far above the longest line that we write: a review with all its attachments. */
const MAX_LINE_LENGTH = 64 * 1024 * 1024;

export interface JsonLine {
  number: number;
  /** Absent when the line is not a JSON object. */
  value: Record<string, unknown> | undefined;
}

/** The lines of a file of any size, or of standard input for `-`, in UTF-8 or UTF-16. Blank lines are passed over. */
export async function* readJsonLines(path: string): AsyncGenerator<JsonLine> {
  let number = 0;
  try {
    for await (const line of lines(path === '-' ? process.stdin : createReadStream(path))) {
      if (++number === 1 && line.includes('\0'))
        throw new Error('it is binary, or UTF-16 without a byte-order mark. Save it as UTF-8');
      if (line.trim() !== '') yield { number, value: parseObject(line) };
    }
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new InvalidRequestError(
      `Cannot read ${path}: ${missing ? 'there is no such file' : messageOf(error)}.`,
    );
  }
}

async function* lines(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let unfinished = '';
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const [first = '', ...rest] = decoder.decode(chunk, { stream: true }).split(/\r?\n/);
    const found = [unfinished + first, ...rest];
    unfinished = found.pop() ?? '';
    if (unfinished.length > MAX_LINE_LENGTH)
      throw new Error('it has a line of over 64 MB, so it is not JSON Lines');
    yield* found;
  }
  yield unfinished;
}
