import { expect, test } from 'vitest';
import { nextWorkingTime, parseWorkingHours } from '../../src/gate/time/working-hours.ts';

test.each([
  ['inside hours is now', 'Mon-Fri 09:00-17:00', 'Europe/Berlin', '2027-03-24T10:00Z', '2027-03-24T10:00Z'],
  ['closing time is outside', '9-17', 'Europe/Berlin', '2027-03-24T16:00Z', '2027-03-25T08:00Z'],
  [
    'a weekend with the clocks going forward',
    'Mon-Fri 09:00-17:00',
    'Europe/Berlin',
    '2027-03-26T18:00Z',
    '2027-03-29T07:00Z',
  ],
  [
    'a weekend with the clocks going back',
    'Mon-Fri 09:00-17:00',
    'America/New_York',
    '2027-11-05T22:00Z',
    '2027-11-08T14:00Z',
  ],
  [
    'a working day on which the clocks change',
    'Sun-Thu 8:30 – 16:00',
    'Europe/Berlin',
    '2027-03-27T12:00Z',
    '2027-03-28T06:30Z',
  ],
  ['a night shift past midnight', 'Friday 22:00-06:00', 'UTC', '2027-03-27T03:00Z', '2027-03-27T03:00Z'],
  ['a list of days', 'mon, wed 0-24', 'UTC', '2027-03-23T03:00Z', '2027-03-24T00:00Z'],
])('%s', (_name, hours, zone, from, expected) => {
  expect(new Date(nextWorkingTime(parseWorkingHours(hours)!, zone, Date.parse(from)))).toEqual(
    new Date(expected),
  );
});

test.each(['always', 'Mon-Fri', 'Mon-Fry 9-17', '9-25', '9am-5pm'])('%j is not working hours', (text) => {
  expect(parseWorkingHours(text)).toBeUndefined();
});
