import { InvalidRequestError } from '../errors.ts';

type TextEncoding = 'utf-8' | 'utf-16le' | 'utf-16be';

/** How a file's bytes spell its text, so that an edited file can be written back the same way. */
export function sniffEncoding(bytes: Uint8Array): { encoding: TextEncoding; byteOrderMark: boolean } {
  const [first, second, third, fourth] = bytes;
  if (first === 0xff && second === 0xfe) return { encoding: 'utf-16le', byteOrderMark: true };
  if (first === 0xfe && second === 0xff) return { encoding: 'utf-16be', byteOrderMark: true };
  if (first && second === 0 && third && fourth === 0) return { encoding: 'utf-16le', byteOrderMark: false };
  if (first === 0 && second && third === 0 && fourth) return { encoding: 'utf-16be', byteOrderMark: false };
  return { encoding: 'utf-8', byteOrderMark: first === 0xef && second === 0xbb && third === 0xbf };
}

/**
 * The text of a file that a user brought: UTF-8 or UTF-16, without its byte-order mark. Line ends are kept.
 * Anything else is refused, because a guessed encoding would change what people approve.
 */
export function decodeText(bytes: Uint8Array, name: string): string {
  let text: string;
  try {
    text = new TextDecoder(sniffEncoding(bytes).encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new InvalidRequestError(`${name} is not UTF-8 or UTF-16 text. Save it as UTF-8.`);
  }
  if (text.includes('\0')) throw new InvalidRequestError(`${name} holds binary data, not text.`);
  return text;
}

/** Spells `text` the way `original` is spelt: the same encoding, and a byte-order mark only if it had one. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const { encoding, byteOrderMark } = sniffEncoding(original);
  const bytes = Buffer.from(
    byteOrderMark ? `\ufeff${text}` : text,
    encoding === 'utf-8' ? 'utf8' : 'utf16le',
  );
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
