/** Pieces of at most `maxLength` that join to the text again, cut at a paragraph, line or word where there is one. */
export function splitText(text: string, maxLength: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  while (text.length - start > maxLength) {
    const length = cutAt(text.slice(start, start + maxLength));
    pieces.push(text.slice(start, start + length));
    start += length;
  }
  return [...pieces, text.slice(start)];
}

function cutAt(window: string): number {
  for (const boundary of ['\n\n', '\n\r\n', '\n', ' ']) {
    const at = window.lastIndexOf(boundary);
    if (at > window.length / 3) return at + boundary.length;
  }
  return /[\ud800-\udbff\r]$/.test(window) && window.length > 1 ? window.length - 1 : window.length;
}
