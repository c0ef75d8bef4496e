const DATA_URL = /^\s*data:[^,]{0,200};base64,/i;

/** The bytes, or what is wrong with the text. `Buffer.from` alone skips what it cannot read, and so makes a corrupt file. */
export function decodeStrictly(text: string, encoding: BufferEncoding): Buffer | string {
  if (/^base64/i.test(encoding)) return decodeBase64(text);
  if (/^hex$/i.test(encoding)) return decodeHex(text);
  const stray = /^(?:latin1|binary|ascii)$/i.test(encoding) ? strayIn(text, /[\u0100-\uffff]/) : undefined;
  return stray ?? Buffer.from(text, encoding);
}

function strayIn(text: string, pattern: RegExp, skipped = 0): string | undefined {
  const at = text.search(pattern);
  return at < 0 ? undefined : `it has ${JSON.stringify(text[at])} at character ${skipped + at + 1}`;
}

function decodeHex(text: string): Buffer | string {
  const digits = text.replace(/\s+/g, '');
  return (
    strayIn(text, /[^\da-f\s]/i) ??
    (digits.length % 2 === 0 ? Buffer.from(digits, 'hex') : 'it has an odd number of digits')
  );
}

/** Takes wrapped or indented lines, missing padding, the URL-safe alphabet and a `data:` URL. */
function decodeBase64(given: string): Buffer | string {
  const skipped = DATA_URL.exec(given)?.[0].length ?? 0;
  const text = given.slice(skipped);
  // A space inside a line is prose, or a plus sign that went through a URL.
  const stray = strayIn(text, /[^\w+/=\s-]|(?<=\S)[ \t]+(?=\S)|=(?=\s*[^\s=])/, skipped);
  if (stray) return stray;
  const digits = text.replace(/[\s=]+/g, '');
  const bytes = Buffer.from(digits, 'base64');
  const complete = bytes.toString('base64url') === digits.replaceAll('+', '-').replaceAll('/', '_');
  const padded = text.replace(/\s+/g, '').length;
  return complete && padded <= Math.ceil(digits.length / 4) * 4
    ? bytes
    : 'it is cut short, or characters are missing';
}
