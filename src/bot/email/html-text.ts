import { Parser } from 'htmlparser2';

const UNSEEN = new Set(['title', 'style', 'script', 'xml']);
const BLOCK = /^(?:p|div|blockquote|pre|li|ul|ol|table|tr|h[1-6]|section|article|header|footer|dt|dd)$/;
const MAX_DEPTH = 500;

/** Marks struck-out words, so that striking out counts as feedback. */
export const STRUCK_OUT = '[struck out] ';

/**
 * An HTML body as a plain-text client would have sent it: a line for each block, `> ` before quotes, and each
 * link's target after it.
 * @throws When it is nested deeper than any mail program writes.
 */
export function htmlText(html: string): string {
  const lines: string[] = [];
  const open = { all: 0, unseen: 0, blockquote: 0, pre: 0 };
  const struck: boolean[] = [];
  let line = '';
  let target: string | undefined;

  function endLine(evenIfEmpty = false): void {
    if (evenIfEmpty || /[^ ]/.test(line)) lines.push((open.blockquote > 0 ? '> ' : '') + line.trim());
    line = '';
  }

  function count(name: string, step: number): void {
    if (BLOCK.test(name)) endLine();
    open.all += step;
    if (UNSEEN.has(name)) open.unseen += step;
    if (name === 'blockquote' || name === 'pre') open[name] += step;
    if (open.all > MAX_DEPTH) throw new Error(`Its HTML is nested more than ${MAX_DEPTH} deep.`);
  }

  new Parser({
    onopentag(name, attributes) {
      count(name, 1);
      struck.push(/^(?:s|strike|del)$/.test(name) || /line-through/i.test(attributes.style ?? ''));
      if (name === 'a') target = /^https?:[^\s<>]+$/i.exec(attributes.href ?? '')?.[0];
      if (name === 'br') endLine(true);
      if (name === 'td' || name === 'th') line += ' ';
      if (name === 'img' && /^\p{Extended_Pictographic}/u.test(attributes.alt ?? '')) line += attributes.alt;
      if (name === 'hr') {
        endLine();
        endLine(true);
      }
    },
    onclosetag(name) {
      if (name === 'a' && target && !line.endsWith(target)) line += `<${target}>`;
      struck.pop();
      count(name, -1);
    },
    ontext(text) {
      if (open.unseen > 0) return;
      if (text.trim() && struck.includes(true)) line += STRUCK_OUT;
      const [first, ...others] = open.pre > 0 ? text.split(/\r?\n/) : [text.replace(/[ \t\r\n]+/g, ' ')];
      line += first;
      for (const other of others) {
        endLine(true);
        line = other;
      }
    },
  }).end(html);
  endLine();
  return lines.join('\n');
}
