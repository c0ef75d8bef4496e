import { cached } from '../../text/cache.ts';
import { REVEALED, revealHidden } from '../../text/reveal.ts';
import { isHtmlPath } from '../html/bodies.ts';
import { linesIn, linesOf, plainText } from '../html/lines.ts';
import { FROM_SHEET, piecesOf, readPieces } from '../html/pieces.ts';
import { findPreheader, withoutPreheader } from '../html/preheader.ts';
import { tokensOf } from '../html/tokens.ts';

/** Shorter comments, such as "start of footer", only label the markup. */
const WORDS_IN_A_MESSAGE = 7;
const TRACKING_ADDRESS = /(?:^|[^a-z])(?:opens?|opened|track|tracking|pixel|beacon)(?:[^a-z-]|$)/i;

/** Words in an HTML body that a reader of the rendered mail would not see, or would see only in some programs. A preheader is shown to reviewers as such. */
export function findHiddenText(html: string, path: string): string[] {
  return isHtmlPath(path) ? hiddenTextIn(html) : [];
}

const hiddenTextIn = cached(readHiddenText);

function readHiddenText(html: string): string[] {
  const lines = withoutPreheader(linesIn(html), findPreheader(html));
  const textsOf = (hidden: boolean): string[] =>
    lines.filter((line) => line.hidden === hidden).map((line) => plainText(line));
  const [fromSheet, commented]: [string[], string[]] = [[], []];
  for (const piece of piecesOf(html)) {
    if (piece.kind === 'extra' && piece.name === FROM_SHEET) fromSheet.push(piece.text);
    if (piece.kind === 'comment') for (const words of wordsInComment(piece.text)) commented.push(words);
  }
  const shown = new Set(commented.length > 0 ? textsOf(false) : []);
  return [...textsOf(true), ...fromSheet, ...commented.filter((text) => !shown.has(text))]
    .filter((text) => /[\p{L}\p{N}]/u.test(text))
    .map((text) => `“${text}”`);
}

function wordsInComment(comment: string): string[] {
  if (/^doctype/i.test(comment) || !/[\p{L}\p{N}]/u.test(comment)) return [];
  // Outlook draws what follows `[if mso]>`, and browsers end some comments earlier than this parser does.
  const drawnFrom = comment.indexOf('>') + 1;
  const inner = /^\[if /i.test(comment) ? comment.slice(drawnFrom || comment.length) : comment;
  // In a conditional comment, `<xml>` holds Outlook's settings.
  const lines = linesOf(readPieces(tokensOf(inner.replace(/<xml>[^]*?(?:<\/xml>|$)/gi, '')))).map((line) =>
    plainText(line),
  );
  return drawnFrom > 0 || lines.join(' ').split(' ').length >= WORDS_IN_A_MESSAGE ? lines : [];
}

/** Remote images that are there to report an opening rather than to be seen. */
export function findTrackingPixels(html: string, path: string): string[] {
  if (!isHtmlPath(path)) return [];
  return piecesOf(html)
    .filter((piece) => piece.kind === 'image')
    .flatMap((piece) => {
      if (!/^(?:https?:|\/\/)/i.test(piece.source)) return [];
      const { unseen, sized, alt, source } = piece;
      return unseen || (!sized && alt === '' && TRACKING_ADDRESS.test(source)) ? source : [];
    });
}

function withoutPadding(html: string): string {
  const padding = findPreheader(html)?.padding ?? [];
  const before = padding.map(({ start }, index) => html.slice(padding[index - 1]?.end, start));
  return before.join('') + html.slice(padding.at(-1)?.end);
}

const CHANGES_DIRECTION = /^⟦U\+(?:202[A-E]|206[6-9]|200[EF]|061C)⟧$/;

/** Each invisible or direction-changing character in a field or its name, spelt out as reviewers see it. */
export function findHiddenCharacters(text: string, path: string): string[] {
  // A `⟦` that the author typed is replaced first, so it is not counted as a revealed character.
  const marks =
    revealHidden(`${path}\n${isHtmlPath(path) ? withoutPadding(text) : text}`.replaceAll('⟦', '[')).match(
      REVEALED,
    ) ?? [];
  const counts = new Map<string, number>();
  for (const mark of marks) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  return [...counts].map(([mark, count]) => {
    const times = count > 1 ? ` ${count} times` : '';
    return `${mark}${times}${CHANGES_DIRECTION.test(mark) ? ' (changes the reading direction)' : ''}`;
  });
}
