/** At most `max` UTF-16 units, ending in an ellipsis when it was cut. A cut leaves no half of a surrogate pair. */
export function clip(text: string, max: number): string {
  if (text.length <= max) return text;
  const start = text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, '');
  return `${start.trimEnd()}…`;
}

/** Such as "1 draft" or "3 drafts", for a noun whose plural adds an s. */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Any text as one word of a POSIX shell. */
export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** Quoted only if need be. */
export const shellWord = (word: string): string => (/^[\w@+=:,./-]+$/.test(word) ? word : shellQuote(word));

/** Making one costs far more than using it. */
const listFormats: Partial<Record<Intl.ListFormatType, Intl.ListFormat>> = {};

/** Such as "Ana, Ben and 3 more". */
export function listOf(names: string[], most: number, type: Intl.ListFormatType = 'conjunction'): string {
  const rest = names.length - most;
  return (listFormats[type] ??= new Intl.ListFormat('en-GB', { type })).format(
    rest > 0 ? [...names.slice(0, most), `${rest} more`] : names,
  );
}
