import { sniffEncoding } from '../../gate/decode-text.ts';

/** Spells `text` the way `original` is spelt: the same encoding, and a byte-order mark only if it had one. */
export function encodeLike(original: Uint8Array, text: string): Buffer {
  const { encoding, byteOrderMark } = sniffEncoding(original);
  const bytes = Buffer.from(
    byteOrderMark ? `\ufeff${text}` : text,
    encoding === 'utf-8' ? 'utf8' : 'utf16le',
  );
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
