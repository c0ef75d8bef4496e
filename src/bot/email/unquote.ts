import { quoteHeadLength } from './quote-heads.ts';
import { compareQuote } from './sent-text.ts';

/** What a company's mail gateway puts at the top of mail from outside. */
const GATEWAY_WARNING =
  /\bextern|\boutside\b|\bcaution\b|often get e-?mail|\bsender\b|phishing|\blinks?\b.*\battachments?\b|content is safe|why this is important|suspicious|^zjqcmqry|\bek?stern|\bext[ée]rieur|buiten de organisatie|au(?:ß|ss)erhalb|fuera de|fora da|utanför|外部/i;

interface Line {
  text: string;
  /** `head` introduces a quote. `marked` starts with `>`. `unmarked` follows a head, as in Outlook's quotes. */
  place: 'typed' | 'head' | 'marked' | 'unmarked';
}

export interface Passage {
  lines: string[];
  inQuote: boolean;
}

function placeLines(body: string): Line[] {
  const raw = body
    .replace(/[\u200b\u200e\u200f\u202a\u202c\ufeff\ufffc]/g, '')
    .split(/\r\n?|\n/)
    .map((line) => line.replace(/\s+/g, ' ').trim());
  const texts = raw.map((line) => line.replace(/^>[> ]*/, ''));
  const lines: Line[] = [];
  let state: 'typed' | 'after-head' | 'unmarked' = 'typed';

  while (lines.length < raw.length) {
    const at = lines.length;
    const marked = raw[at] !== texts[at];
    const head = texts.slice(at, at + quoteHeadLength(texts, at));
    if (head.length > 0) {
      lines.push(...head.map((text): Line => ({ text, place: 'head' })));
      if (!marked && state === 'typed') state = 'after-head';
      continue;
    }
    if (state === 'after-head' && raw[at]) state = marked ? 'typed' : 'unmarked';
    const place = marked ? 'marked' : state === 'unmarked' ? 'unmarked' : 'typed';
    lines.push({ text: texts[at] ?? '', place });
  }
  return lines;
}

/**
 * The passages of a body that are not quotation: above the quote, below it and between its lines.
 * Given the mails that we sent, words that were typed into the quote or deleted from it are found too.
 */
export function unquote(body: string, sent: string[]): { passages: Passage[]; deleted: string[] } {
  const lines = placeLines(body);
  // Quote heads are compared too, since a draft may itself quote a mail.
  const quote = compareQuote(
    lines.map(({ text, place }) => (place === 'typed' ? '' : text)),
    sent,
  );
  const origins = lines.map(({ place }, at) => (place === 'head' ? undefined : quote.origins[at]));
  const oursFrom = origins.indexOf('ours');
  // Anything between an earlier head and the one above our text is an older message of the thread.
  const ourHead = lines.findLastIndex(({ place }, at) => place === 'head' && at < oursFrom);

  const passages: Passage[] = [];
  let current: Passage | undefined;
  for (const [at, { text, place }] of lines.entries()) {
    const inQuote =
      oursFrom >= 0 &&
      at > ourHead &&
      origins[at] === 'other' &&
      (at > oursFrom || !GATEWAY_WARNING.test(text));
    if (!text) current?.lines.push('');
    else if (place !== 'typed' && !inQuote) current = undefined;
    else if (current?.inQuote === inQuote) current.lines.push(text);
    else passages.push((current = { lines: [text], inQuote }));
  }
  return { passages, deleted: quote.missing };
}
