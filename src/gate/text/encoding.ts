import { InvalidRequestError } from '../errors.ts';

/** UTF-8, unless a byte-order mark says otherwise. `TextDecoder` drops a mark, but does not choose by it. */
export function encodingOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  return first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8';
}

/** A user's file as text, without its byte-order mark. No encoding is guessed: a wrong guess changes what people approve. */
export function decodeText(bytes: Uint8Array, name: string): string {
  const encoding = encodingOf(bytes);
  const refusal = (cause: string): Error =>
    new InvalidRequestError(`${name} ${cause}. Save it as UTF-8 (in Excel, "CSV UTF-8").`);
  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw refusal(
      `is not ${encoding.toUpperCase()} text: it has another encoding (such as Windows-1252, or UTF-16 without a byte-order mark), or is damaged`,
    );
  }
  if (text.includes('\0'))
    throw refusal('holds NUL characters: it is binary, damaged, UTF-32, or UTF-16 without a byte-order mark');
  return text;
}

/** Encodes `text` as `original` is encoded, with a byte-order mark only if that has one. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = encodingOf(original);
  if (encoding === 'utf-8') return Buffer.from(startsWithUtf8Mark(original) ? `\ufeff${text}` : text);
  const bytes = Buffer.from(`\ufeff${text}`, 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

export const startsWithUtf8Mark = ([a, b, c]: Uint8Array): boolean => a === 0xef && b === 0xbb && c === 0xbf;

/** All the bytes, or `undefined` as soon as there are more than `most`. */
export async function readUpTo(
  chunks: AsyncIterable<Uint8Array> | [],
  most: number,
): Promise<Buffer | undefined> {
  const read: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    if ((size += chunk.length) > most) return undefined;
    read.push(chunk);
  }
  return Buffer.concat(read);
}
