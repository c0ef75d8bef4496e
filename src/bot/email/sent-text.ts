import { withPlainLinks } from './quoted-links.ts';

/** A shorter run of characters could match by chance. */
const MIN_MATCH_LENGTH = 16;

/** Bounds the time that a crafted quote can take. Real edits need far fewer searches. */
const MAX_SEARCHES = 2000;

/** Marks that only our text part has, and those that mail programs add or restyle. */
const DECORATION =
  /^[|> ]+|\[(?:cid|image):[^\]]{0,200}\]|\[[-+]|[-+]\]|={2,}|[<>](?! ?[\d\p{Sc}=])|(?<!\d):|:(?!\d)|[\s|*#·•"'‘’“”\p{Cf}\p{Variation_Selector}]/gu;

/** All of a line that carries meaning, so that wrapping does not change it and a currency, sign or decimal point does. */
const essenceOf = (line: string): string =>
  line
    .normalize('NFKD')
    .replace(DECORATION, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .toLowerCase();

/** Lines that we sent, and the same as they come back from a mail program that writes "?" for all but Latin-1. */
function formsOf(text: string): { line: string; essence: string }[][] {
  const lines = withPlainLinks(text, text).split('\n');
  const whole = lines.map((line) => ({ line, essence: essenceOf(line) }));
  const narrowed = lines.map((line) => ({ line, essence: essenceOf(line.replace(/[^\0-\xff]/gu, '?')) }));
  return /[^\0-\xff]/.test(text) ? [whole, narrowed] : [whole];
}

type Origin = 'ours' | 'blank' | 'other';

/**
 * Matches a quote, line by line, against the mails that we sent, however it was wrapped or decorated. Outlook
 * does not mark quoted lines, so this is the only way to find what was typed inside or below its quote.
 * @returns Where each line comes from, and the lines of the review that the quote lacks.
 */
export function compareQuote(quote: string[], sent: string[]): { origins: Origin[]; missing: string[] } {
  const forms = sent.flatMap(formsOf);
  const essences = withPlainLinks(quote.join('\n'), sent.join('\n')).split('\n').map(essenceOf);
  const quoted = essences.join('');
  // The quote is of the mail that it holds the most of.
  const [closest] = forms
    .map((form) => findMissing(form, quoted))
    .sort((a, b) => b.found - a.found || a.missing.length - b.missing.length);
  return {
    origins: essences.map(follow(forms.flat().map(({ essence }) => essence))),
    missing: closest?.missing ?? [],
  };
}

function follow(sent: string[]): (essence: string) => Origin {
  const whole = new Set(sent);
  const stream = sent.join('');
  let offset = 0;
  let searches = 0;

  return (essence) => {
    if (!essence) return 'blank';
    if (stream.startsWith(essence, offset) && (offset > 0 || essence.length >= MIN_MATCH_LENGTH)) {
      offset += essence.length;
      return 'ours';
    }
    if (essence.length < MIN_MATCH_LENGTH) return whole.has(essence) ? 'blank' : 'other';
    if (++searches > MAX_SEARCHES) return 'other';
    const ahead = stream.indexOf(essence, offset);
    const found = ahead >= 0 ? ahead : stream.indexOf(essence);
    if (found < 0) return 'other';
    offset = found + essence.length;
    return 'ours';
  };
}

/** The fenced lines that were deleted or moved. A quote that stops before the first of them lacks none. */
function findMissing(
  sent: { line: string; essence: string }[],
  quoted: string,
): { found: number; missing: string[] } {
  const missing: string[] = [];
  let offset = 0;
  let found = 0;
  let searches = 0;
  let pastFence = false;
  let reachesFence = false;

  for (const { line, essence } of sent.filter((one) => one.essence)) {
    const fenced = line.startsWith('|');
    const maySearch = (): boolean => essence.length >= MIN_MATCH_LENGTH && ++searches <= MAX_SEARCHES;
    const at = quoted.startsWith(essence, offset)
      ? offset
      : maySearch()
        ? quoted.indexOf(essence, offset)
        : -1;
    pastFence ||= fenced;
    if (at >= 0) {
      offset = at + essence.length;
      found += essence.length;
      reachesFence ||= pastFence;
    } else if (fenced) missing.push(line.slice(2));
  }
  return { found, missing: reachesFence ? missing : [] };
}
