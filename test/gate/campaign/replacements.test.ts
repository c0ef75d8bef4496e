import { expect, test } from 'vitest';
import { replaceIn, replacementsIn } from '../../../src/gate/campaign/replacements.ts';

test.each([
  ['a number keeps its unit', '40% off', '15% off', '40 seats, 140% or 40% off', '40 seats, 140% or 15% off'],
  [
    'only whole words change',
    'Hi Sam',
    'Hi Kim',
    "Sam's Samples, Sam@x.example",
    "Kim's Samples, Sam@x.example",
  ],
  ['a price is one word', 'for $40.', 'for $50.', '$40.99 or $40.', '$40.99 or $50.'],
  [
    'a word left alone elsewhere needs its neighbour',
    'a call or a demo',
    'a call or one demo',
    'a plan, a demo',
    'a plan, one demo',
  ],
  [
    'an added word goes between the same words',
    'Book a call',
    'Book a quick call',
    'Want a call? Get a demo',
    'Want a quick call? Get a demo',
  ],
  ['a removed word goes', 'It is very good', 'It is good', 'Tea is very good, very', 'Tea is good, very'],
  ['a draft that is right already stays', 'Thanks', 'Thanks a lot', 'Thanks a lot', 'Thanks a lot'],
  [
    'replacements do not feed each other',
    'red, and then blue',
    'blue, and then green',
    'red or blue',
    'blue or green',
  ],
])('%s', (_name, before, after, other, fixed) => {
  expect(replaceIn(other, replacementsIn(before, after), [])).toBe(fixed);
});

test('a fix reaches both versions of the body, and neither tags nor other fields', () => {
  const replacements = replacementsIn({ text: '40% off' }, { text: '<15% off' });
  const draft = { subject: '40%', text: 'Get 40%', html: '<td width="40%">Get <b>40</b>%</td>' };
  expect(replaceIn(draft, replacements, [])).toEqual({
    subject: '40%',
    text: 'Get <15%',
    html: '<td width="40%">Get <b>&lt;15</b>%</td>',
  });
});
