const DAY_MS = 86_400_000;
const DATES: Record<string, Intl.DateTimeFormatOptions> = {
  date: { dateStyle: 'long' },
  date_short: { dateStyle: 'medium' },
  date_long: { dateStyle: 'full' },
  time: { timeStyle: 'short' },
  time_secs: { timeStyle: 'medium' },
};
const formats = new Map<string, Intl.DateTimeFormat>();

/** Fills the tokens of a Slack date, such as `{date_short_pretty} at {time}`, for a reader's time zone. */
export function formatDate(seconds: number, format: string, timeZone: string): string | undefined {
  const time = seconds * 1000;
  if (Number.isNaN(new Date(time).getTime())) return undefined;
  const day = (at: number): string => formatter('date_num', timeZone).format(at);
  return format.replaceAll(/\{(\w+?)(_pretty)?\}/g, (token, name: string, pretty?: string) => {
    if (name === 'ago') return ago(time - Date.now());
    if (name !== 'date_num' && !Object.hasOwn(DATES, name)) return token;
    const near = ['yesterday', 'today', 'tomorrow'].find(
      (_word, index) => pretty && day(Date.now() + (index - 1) * DAY_MS) === day(time),
    );
    return near ?? formatter(name, timeZone).format(time);
  });
}

function formatter(name: string, timeZone: string): Intl.DateTimeFormat {
  const key = `${name} ${timeZone}`;
  const format =
    formats.get(key) ??
    new Intl.DateTimeFormat(name === 'date_num' ? 'sv' : 'en-US', { ...DATES[name], timeZone });
  formats.set(key, format);
  return format;
}

function ago(ms: number): string {
  const units = [
    ['day', DAY_MS],
    ['hour', 3_600_000],
    ['minute', 60_000],
  ] as const;
  const [unit, size] = units.find(([, length]) => Math.abs(ms) >= length) ?? (['second', 1000] as const);
  return new Intl.RelativeTimeFormat('en').format(Math.round(ms / size), unit);
}
