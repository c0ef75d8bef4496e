import { piecesOf } from './pieces.ts';

/** An HTML body as text to read: link targets follow their labels, and images and hidden words are named. */
export function readableHtml(html: string): string {
  const lines: string[] = [];
  let line = '';
  let label = '';
  let gap = '';
  let bullet = '';
  let hidden = false;

  function setHidden(now: boolean): void {
    if (now !== hidden) line += now ? '[hidden: ' : ']';
    hidden = now;
  }

  function endLine(): void {
    setHidden(false);
    const text = line.replace(/\s+/g, ' ').trim();
    line = label = '';
    if (text === '') return;
    lines.push((lines.length > 0 ? gap : '') + bullet + text);
    gap = bullet = '';
  }

  for (const piece of piecesOf(html)) {
    if (piece.kind === 'break') {
      endLine();
      if (piece.gap === 'paragraph') gap = '\n';
      if (piece.bullet) bullet = '• ';
    } else if (piece.kind === 'link') {
      const { target } = piece;
      // A target that was just spelt out in full is not repeated.
      if (target !== '' && label.trim() !== target.replace(/^mailto:/i, '')) line += ` (${target})`;
      label = '';
    } else if (piece.kind === 'image') {
      const source = /^data:/i.test(piece.source) ? 'embedded' : piece.source;
      line += ` [${piece.unseen ? 'hidden ' : ''}image: ${[piece.alt, source].filter(Boolean).join(', ')}] `;
    } else if (piece.kind === 'extra') {
      line += ` [${piece.name}: ${piece.text}] `;
    } else if (piece.kind !== 'comment') {
      if (/\S/.test(piece.text)) setHidden(piece.hidden);
      line += piece.text;
      label = piece.outer.start < piece.start || piece.kind === 'entity' ? piece.text : label + piece.text;
    }
  }
  endLine();
  return lines.join('\n');
}
