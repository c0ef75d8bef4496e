/** What mail programs add when they turn HTML into text, and what scanners rewrite. */
const ADDED = /<?(?:https?:\/\/|mailto:|tel:)[^\s<>]*>?|\[(?:cid|image):[^\]]{0,200}\]/gi;

/** A shorter run of letters could be in any text by chance. */
const TELLING_LENGTH = 16;

/** Far more than any person's edits need, and it bounds the time that a made-up quote can take. */
const MOST_SEARCHES = 2000;

const lettersOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
const essenceOf = (line: string): string => lettersOf(line.replace(ADDED, ''));

/**
 * Follows a quote, line by line, through the text that we sent, however it was wrapped and decorated.
 * Outlook marks no quoted line, so this is the only way to see what was typed inside or below its quote.
 */
export function followSentText(sent: string): (line: string) => 'ours' | 'blank' | 'other' {
  const lines = sent.split('\n').map(essenceOf);
  const whole = new Set(lines);
  const stream = lines.join('');
  const links = sent.match(ADDED)?.map(lettersOf) ?? [];
  let place = 0;
  let searches = 0;
  let inLink = false;

  return (line) => {
    const essence = essenceOf(line);
    const endsLink = inLink && (/^[^\s<]+>$/.test(line) || links.some((link) => link.includes(essence)));
    inLink = /https?:\/\/[^\s>]*$/.test(line) || (endsLink && essence !== '');
    if (!essence) return 'blank';
    if (stream.startsWith(essence, place) && (place > 0 || essence.length >= TELLING_LENGTH)) {
      place += essence.length;
      return 'ours';
    }
    if (endsLink) return 'blank';
    if (essence.length < TELLING_LENGTH) return whole.has(essence) ? 'blank' : 'other';
    if (++searches > MOST_SEARCHES) return 'other';
    const ahead = stream.indexOf(essence, place);
    const found = ahead >= 0 ? ahead : stream.indexOf(essence);
    if (found < 0) return 'other';
    place = found + essence.length;
    return 'ours';
  };
}
