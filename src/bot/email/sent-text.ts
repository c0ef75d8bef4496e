/** What mail programs add when they turn HTML into text, and what scanners rewrite. */
const ADDED = /<?(?:https?:\/\/|mailto:|tel:)[^\s<>]*>?|\[(?:cid|image):[^\]]{0,200}\]/gi;

/** A shorter run of letters could match by chance. */
const MIN_MATCH_LENGTH = 16;

/** Bounds the time that a crafted quote can take. Real edits need far fewer searches. */
const MAX_SEARCHES = 2000;

const lettersOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
const normalise = (line: string): string => lettersOf(line.replace(ADDED, ''));

/**
 * Matches a quote, line by line, against the text that we sent, however it was wrapped or decorated. Outlook
 * does not mark quoted lines, so this is the only way to find what was typed inside or below its quote.
 */
export function followSentText(sent: string): (line: string) => 'ours' | 'blank' | 'other' {
  const lines = sent.split('\n').map(normalise);
  const whole = new Set(lines);
  const stream = lines.join('');
  const links = sent.match(ADDED)?.map(lettersOf) ?? [];
  let offset = 0;
  let searches = 0;
  let inLink = false;

  return (line) => {
    const letters = normalise(line);
    const endsLink = inLink && (/^[^\s<]+>$/.test(line) || links.some((link) => link.includes(letters)));
    inLink = /https?:\/\/[^\s>]*$/.test(line) || (endsLink && letters !== '');
    if (!letters) return 'blank';
    if (stream.startsWith(letters, offset) && (offset > 0 || letters.length >= MIN_MATCH_LENGTH)) {
      offset += letters.length;
      return 'ours';
    }
    if (endsLink) return 'blank';
    if (letters.length < MIN_MATCH_LENGTH) return whole.has(letters) ? 'blank' : 'other';
    if (++searches > MAX_SEARCHES) return 'other';
    const ahead = stream.indexOf(letters, offset);
    const found = ahead >= 0 ? ahead : stream.indexOf(letters);
    if (found < 0) return 'other';
    offset = found + letters.length;
    return 'ours';
  };
}
