import { markup, type Markup } from './markup.ts';

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const relative = new Intl.RelativeTimeFormat('en');
const absolute = new Intl.DateTimeFormat('en-GB', {
  dateStyle: 'medium',
  timeStyle: 'short',
  timeZone: 'UTC',
});

/** In UTC, until the page's script turns it into the reader's time. */
export function timeElement(time: number): Markup {
  return markup`<time datetime="${new Date(time).toISOString()}">${absolute.format(time)} UTC</time>`;
}

/** Such as "in 3 hours" or "5 minutes ago". */
export function fromNow(time: number): string {
  const span = time - Date.now();
  if (Math.abs(span) < 60_000) return span > 0 ? 'within a minute' : 'just now';
  const [unit, length] = UNITS.find(([, size]) => Math.abs(span) >= 2 * size) ?? UNITS[2];
  return relative.format(Math.round(span / length), unit);
}
