import { cached } from '../../text/cache.ts';
import { piecesOf } from './pieces.ts';
import { findPreheader } from './preheader.ts';

/** An HTML body as text to read: link targets follow their labels, and images, the preheader and hidden words are named. */
export const readableHtml = cached(read);

function read(html: string): string {
  const preheader = findPreheader(html);
  const lines = preheader?.line ? [`[preheader: ${preheader.line.text}]`] : [];
  let line = '';
  let label = '';
  let gap = '\n';
  let bullet = '';
  let hidden = false;
  let linesBeforeLink = Infinity;
  // Kept beside the line, since trimming it at each link would copy it each time.
  let isBlank = true;

  function write(text: string): void {
    line += text;
    isBlank &&= !/\S/.test(text);
  }

  function setHidden(now: boolean): void {
    if (now !== hidden) write(now ? '[hidden: ' : ']');
    hidden = now;
  }

  function endLine(): void {
    setHidden(false);
    const text = line.replace(/\s+/g, ' ').trim();
    line = label = '';
    isBlank = true;
    if (text === '') return;
    lines.push((lines.length > 0 ? gap : '') + bullet + text);
    gap = bullet = '';
  }

  for (const piece of piecesOf(html)) {
    if (piece.kind === 'break') {
      endLine();
      if (piece.gap === 'paragraph') gap = '\n';
      if (piece.bullet) bullet = '• ';
    } else if (piece.kind === 'anchor') {
      label = '';
      linesBeforeLink = lines.length;
    } else if (piece.kind === 'link') {
      const { target } = piece;
      // A target that was just spelt out in full is not repeated.
      const isNews = target !== '' && label.trim() !== target.replace(/^mailto:/i, '');
      // A link around whole paragraphs ends after their last line, where its target would pass for the next one's.
      if (isNews && isBlank && lines.length > linesBeforeLink)
        lines.push(`${lines.pop()} (${target.replace(/\s+/g, ' ')})`);
      else if (isNews) write(` (${target})`);
      label = '';
    } else if (piece.kind === 'image') {
      const source = /^data:/i.test(piece.source) ? 'embedded' : piece.source;
      write(` [${piece.unseen ? 'hidden ' : ''}image: ${[piece.alt, source].filter(Boolean).join(', ')}] `);
    } else if (piece.kind === 'extra') {
      write(` [${piece.name}: ${piece.text}] `);
    } else if ((piece.kind === 'text' || piece.kind === 'entity') && !preheader?.starts.has(piece.start)) {
      if (/\S/.test(piece.text)) setHidden(piece.hidden);
      write(piece.text);
      label += piece.text;
    }
  }
  endLine();
  return lines.join('\n');
}
