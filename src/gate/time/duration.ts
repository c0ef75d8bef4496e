const UNITS: [pattern: RegExp, milliseconds: number][] = [
  [/^(ms|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];
const MAX_DURATION = 100 * 365 * 86_400_000;

/** Milliseconds from a number of them, or from text such as `4h` or `1h 30m`. In text, only `0` needs no unit. */
export function parseDuration(value: number | string): number | undefined {
  const milliseconds = typeof value === 'number' ? value : sumParts(value.trim().toLowerCase());
  // Rounded up, because 0 means for ever.
  return milliseconds >= 0 && milliseconds <= MAX_DURATION ? Math.ceil(milliseconds) : undefined;
}

function sumParts(text: string): number {
  if (text === '0') return 0;
  const part = /(\d+(?:\.\d+)?) ?([a-z]+) ?/g;
  if (text === '' || text.length > 100 || text.replace(part, '') !== '') return NaN;
  return [...text.matchAll(part)].reduce(
    (sum, [, amount, unit = '']) =>
      sum + Number(amount) * (UNITS.find(([name]) => name.test(unit))?.[1] ?? NaN),
    0,
  );
}
