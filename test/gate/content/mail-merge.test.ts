import { expect, test } from 'vitest';
import { inspectContent } from '../../../src/gate/content/checks/inspect-content.ts';

const MAIL = { to: 'sam@client.example', subject: 'Pricing', body: 'Hi Sam,\n\nOur offer.' };
const codesOf = (content: unknown) =>
  inspectContent(content, { internalDomains: [] }).map(({ code }) => code);

test.each([
  'Hi ,',
  'Hello  !',
  'Dear,',
  'Dear Mr. ,',
  'Hi\u00a0,',
  'Hallo Frau ,',
  'Bonjour ,',
  'Hi #N/A,',
  'Hi #N/A',
  'Hi nan',
  'Hi NaN,',
  'Hi None,',
  'Hey null!',
  'Hi undefined.',
  'Dear Sam nan,',
  'You owe #REF! by May',
  'Only €NaN a seat',
  'Pricing for nan',
  'Hi [object Object],',
  'Hi nan - a quick question about your plan',
  'Hi nan. We have news for you today',
  'Hi  - a quick one',
  'Hi .',
  'Hi 0,',
  'Hi -,',
  'Hi FirstName,',
  'Guten Tag ,',
  'Sehr geehrte Frau ,',
  'Hallo #NV,',
  'You have nan seats',
  'It renews on NaT.',
  'It renews on Invalid Date.',
])('a missing value is found in %j', (line) => {
  expect(codesOf({ ...MAIL, body: `${line}\n\nOur offer.` })).toEqual(['content.placeholder']);
});

test('a missing name is found between tags', () => {
  expect(codesOf({ html: '<p>Hi <b></b>,</p><p>Our offer.</p>' })).toEqual(['content.placeholder']);
  expect(codesOf({ html: '<h1>News</h1><td>\n  Dear&nbsp;<span>nan</span>,<br>Our offer.' })).toEqual([
    'content.placeholder',
  ]);
  expect(codesOf({ html: '<p>Dear <b>Sam</b>,</p><p>Our offer.</p>' })).toEqual([]);
});

test.each([
  'Hi Nan,',
  'Dear Mr Null,',
  'Hi Null,',
  'Hi Nancy,',
  'Hi Nil,',
  'Hi team,',
  'Hi there!',
  'Hi,',
  'Hello',
  'Bonjour !',
  'Hi Total,',
  'High time, I say',
  'It returns null.',
  'The cell shows `#N/A`.',
  'Hi `sam`,',
  'Hi - a quick one, if I may',
  'Hi Sam - a quick one',
  'Hi J. Smith,',
  'Hi ... again',
  'Guten Tag,',
  'Sehr geehrte Damen und Herren,',
  'Sizes in nanometres',
  'Our nan is 90',
])('%j is left alone', (line) => {
  expect(codesOf({ ...MAIL, body: `${line}\n\nOur offer.` })).toEqual([]);
});

test.each([
  ...['sam@@example', 'sam@example', 'sam@example,com', 'sam at example.com', 'TBD', 'a@b.example, kim'].map(
    (to) => ({ ...MAIL, to }),
  ),
  { ...MAIL, cc: ['kim@client.example', 'lee@client..example'] },
  { tool: 'invite', arguments: { email: 'sam@@example' } },
  { to: 'sam@@example' },
])('a malformed address is found in %j', (content) => {
  expect(codesOf(content)).toEqual(['content.bad_address']);
});

test.each(['', ' ', null, [], ['']].map((to) => ({ to })))('a mail to $to goes to nobody', ({ to }) => {
  expect(codesOf({ ...MAIL, to })).toEqual(['content.no_recipient']);
});

test.each([
  { to: 'Total', body: '1,200' },
  { name: 'TOTAL', email: '', amount: '1,200' },
  { to: '', subject: 'Invoice', body: 'Hi Total,\n\nYou owe 1,200.' },
  { customer: 'Grand Total', amount: '1,200' },
])('a total row is found in %j', (content) => {
  expect(codesOf(content)).toContain('content.total_row');
});

test.each([
  { ...MAIL, to: 'Lee, Bo <bo@client.example>; "Kim, K" <kim@client.example>, ola@client.example (Ola)' },
  { ...MAIL, to: [{ name: 'Sam', address: 'sam@client.example' }], cc: '' },
  { ...MAIL, to: '', bcc: 'sam@client.example' },
  { ...MAIL, to: '#sales' },
  { ...MAIL, company: 'Total', note: '' },
  { to: '+44 20 7946 0000', body: 'Your code' },
  { from: 'react@18.2.0', to: 'react@19.0.0' },
  { from: '2026-01-01', to: '' },
  { email: 'Write to sam@client.example, please' },
  { items: [{ label: 'Total', note: '' }] },
])('nothing is found in %j', (content) => {
  expect(codesOf(content)).toEqual([]);
});
