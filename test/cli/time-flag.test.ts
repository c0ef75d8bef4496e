import { expect, test } from 'vitest';
import { timeFlag } from '../../src/cli/time-flags.ts';

test.each([
  ['2027-01-31', Date.UTC(2027, 0, 31)],
  ['2027-01-31T09:00:00Z', Date.UTC(2027, 0, 31, 9)],
  ['2027-01-31T09:00:00.5+01:00', Date.UTC(2027, 0, 31, 8, 0, 0, 500)],
  ['2027-01-31T09:00', new Date(2027, 0, 31, 9).getTime()],
])('%s is a moment', (text, time) => {
  expect(timeFlag(text)).toBe(time);
});

test.each(['7d', '7d ago', '1 week'])('%s counts back from now', (text) => {
  expect(Math.round((Date.now() - timeFlag(text)) / 86_400_000)).toBe(7);
});

test.each(['', '7', 'yesterday', '2027-13-01', '2027-02-31', '31/01/2027'])(
  '"%s" is refused, with examples',
  (text) => {
    expect(() => timeFlag(text)).toThrow('such as 7d');
  },
);
