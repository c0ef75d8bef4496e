import type { Part, Span } from './part.ts';
import type { ReviewedDocument } from './read-document.ts';

const ENTITIES: Record<string, string> = {
  '&amp;': '&',
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&#39;': "'",
};

/** A part's rendered text. Stripping tags by regex is safe, because our renderers escape every other `<`. */
export function renderedText(part: Part): string {
  return part
    .html()
    .replace(/<[^>]*>/g, '')
    .replace(/&(?:amp|lt|gt|quot|#39);/g, (entity) => ENTITIES[entity] ?? entity);
}

/** Undoes smart quotes, long dashes and composed accents. Long runs of accents are split, or it takes quadratic time. */
function plain(text: string): string {
  return text
    .replace(/[‘’‚‛]/g, "'")
    .replace(/[“”„‟]/g, '"')
    .replace(/[‐‑–—]/g, '-')
    .replaceAll('…', '...')
    .replace(/\p{M}{30}/gu, '$&\u200b')
    .normalize('NFD');
}

// Rendering adds and removes white space between cells and list items, so none of it is compared.
const squeezed = (text: string): string => plain(text).replace(/⟦U\+[\dA-F]{4,6}⟧|[\s\p{Cf}\p{Cc}•◦]+/gu, '');

/** Finds the part in which a quote starts, matching the source or the rendered text. */
export function quoteFinder(document: ReviewedDocument): (quote: string, block?: string) => Part | undefined {
  const written = index(document, (part) => document.source.slice(part.start, part.end));
  const rendered = index(document, renderedText);
  return (quote, block) => {
    const forms = [
      quote,
      quote.replace(/^[ \t]*(?:[-*+]|\d+[.)])[ \t]/gm, ''),
      plain(quote.trim()).replace(/^["']?(?:\.\.\.)?|(?:\.\.\.)?["']?$/g, ''),
    ];
    const from = document.blocks.get(block ?? '')?.start ?? 0;
    let elsewhere: Part | undefined;
    for (const search of [written, rendered]) {
      for (const form of new Set(forms.map(squeezed).filter(Boolean))) {
        const found = search(form, from);
        if (found && (block === undefined || found.start === from)) return found;
        elsewhere ??= found ?? search(form, 0);
      }
    }
    return elsewhere;
  };
}

function index(
  { parts }: ReviewedDocument,
  textOf: (part: Part) => string,
): (needle: string, from: number) => Part | undefined {
  let whole: string | undefined;
  const offsets: number[] = [];
  return (needle, from) => {
    whole ??= parts.reduce((text, part) => {
      offsets.push(text.length);
      return text + squeezed(textOf(part));
    }, '');
    const at = whole.indexOf(needle, offsets[parts.findIndex((part) => part.start >= from)]);
    return at < 0 ? undefined : parts[offsets.findLastIndex((offset) => offset <= at)];
  };
}

interface Folded {
  text: string;
  /** For each unit of `text`, and for its end, the offset that it came from. */
  origins: number[];
}

function fold(text: string, pattern: RegExp, replace: (found: string) => string): Folded {
  const origins: number[] = [];
  let copied = 0;
  const folded = text.replace(pattern, (found: string, at: number) => {
    const replacement = replace(found);
    while (copied < at) origins.push(copied++);
    for (let count = replacement.length; count > 0; count--) origins.push(at);
    copied += found.length;
    return replacement;
  });
  while (copied <= text.length) origins.push(copied++);
  return { text: folded, origins };
}

const FOLDS = [
  (text: string) => fold(text, /\r\n?/g, () => '\n'),
  (text: string) => fold(text, /\s+|[^\0-\x7f]/gu, (found) => (found.trim() ? plain(found) : ' ')),
];

/**
 * Finds up to two matches in `text`: exact ones, or else with white space collapsed and quotes straightened.
 * Whole words win over parts of words.
 */
export function textFinder(text: string): (wanted: string) => Span[] {
  const folded: Folded[] = [];
  return (wanted) => {
    for (const [pass, foldText] of FOLDS.entries()) {
      const { text: haystack, origins } = (folded[pass] ??= foldText(text));
      const needle = foldText(wanted).text;
      const whole: Span[] = [];
      const partial: Span[] = [];
      for (let at = haystack.indexOf(needle); needle && at >= 0; at = haystack.indexOf(needle, at + 1)) {
        const past = at + needle.length;
        if (origins[at] === origins[at - 1] || origins[past] === origins[past - 1]) continue;
        const span = { start: origins[at] ?? 0, end: origins[past] ?? 0 };
        (splitsWord(text, span.start) || splitsWord(text, span.end) ? partial : whole).push(span);
        if (whole.length > 1 || partial.length > 1000) break;
      }
      if (whole.length === 1 && partial.length <= 1000) return whole;
      if (whole.length + partial.length > 0) return [...whole, ...partial].slice(0, 2);
    }
    return [];
  };
}

function splitsWord(text: string, at: number): boolean {
  return at > 0 && /^[\p{L}\p{N}]{2}$/u.test(text.slice(at - 1, at + 1));
}
