import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { htmlText } from '../../../src/bot/email/html-text.ts';
import { typedText } from '../../../src/bot/email/typed-text.ts';
import { readPhrase } from '../../../src/present/phrases/read-phrase.ts';

const SENDER = { name: 'Priya Raman-Holt', address: 'priya@northwind.example' };
const SENT = [
  'Outreach agent asks for your review',
  'Open the review: https://gate.acme.example/r/0123456789abcdefghijklmnopqrstuvwxyz0123456789',
  '',
  'Body',
  'Approve',
  'We can offer 40% off for the first year, if you sign before the end of the month.',
  'Thanks,',
  'Sam',
].join('\n');
const marked = (text: string) => text.replace(/^/gm, '> ');
const OUTLOOK = 'From: Reviews <gate@acme.example>\nSent: 05 May 2026 14:02\nTo: Priya\nSubject: Review';
const GMAIL = 'On Tue, 5 May 2026 at 14:02, Reviews <gate@acme.example> wrote:';

const QUOTES = {
  Gmail: `${GMAIL}\n\n${marked(SENT)}`,
  'Gmail, wrapped': `On Tue, May 5, 2026 at 2:02 PM Reviews at Acme <\ngate@acme.example> wrote:\n${marked(SENT)}`,
  Apple: marked(`On 5 May 2026, at 14:02, Reviews <gate@acme.example> wrote:\n\n\ufeff${SENT}`),
  Yahoo: `    On Tuesday, May 5, 2026, 02:02:11 PM GMT+1, Reviews <gate@acme.example> wrote:\n\n${SENT}`,
  Zoho: `---- On Tue, 05 May 2026 14:02:11 +0100 Reviews <gate@acme.example> wrote ---\n\n${SENT}`,
  French: `Le mar. 5 mai 2026 à 14:02, Reviews <gate@acme.example>\na écrit\u00a0:\n${marked(SENT)}`,
  Dutch: `Op di 5 mei 2026 om 14:02 schreef Reviews <gate@acme.example>:\n${marked(SENT)}`,
  Russian: `вт, 5 мая 2026 г. в 14:02, Reviews <gate@acme.example>:\n${marked(SENT)}`,
  Japanese: `2026年5月5日(火) 14:02 Reviews <gate@acme.example>:\n${marked(SENT)}`,
  Horde: `Quoting Reviews <gate@acme.example>:\n\n${marked(SENT)}`,
  Outlook: `${'_'.repeat(32)}\n${OUTLOOK}\n\n${SENT}`,
  'Outlook, plain': `-----Original Message-----\n${OUTLOOK}\n\n${SENT.replace('year, ', 'year,\n').replace('abc', 'abc\n')}`,
  'Outlook, Chinese': `发件人: Reviews\n发送时间: 2026年5月5日 14:02\n收件人: Priya\n主题: Review\n\n${SENT}`,
  'Outlook behind a gateway': `${OUTLOOK}\n\nCAUTION: This email originated from outside of the organisation. Do not click\nlinks or open attachments unless you know the content is safe.\n\n${SENT.replace(/: https\S+/, '<https://safelinks.example/?url=x>')}`,
  'a forward': `---------- Forwarded message ---------\n${OUTLOOK}\n\n${SENT}`,
};

const SIGNATURES = [
  '',
  'Priya',
  '-PRH',
  'Thanks,\nPri',
  'Best regards\n\nDr. Priya Raman-Holt (she/her)\n\nSenior account manager, EMEA\n\nNorthwind\n\nM: +44 7700 900123',
  '-- \n*Priya Raman-Holt* | VP Sales\n12 Harbour Street, Leeds LS1 4AB\nnorthwind.example<https://northwind.example>\n[cid:logo.png@01D]',
  'Sent from my Samsung Galaxy smartphone.',
  'Von meinem iPhone gesendet',
  'Cheers, Priya\n\nDisclaimer\n\nThis email and any files transmitted with it are confidential and intended solely for\nthe addressee. If you have received it in error, please notify the sender.\n\nNorthwind Ltd is registered in England. Registered office: 12 Harbour Street.',
];

const SECOND_THOUGHTS = [
  'PS make it 15%',
  'Except the discount.',
  'Subject To Legal Review',
  'PENDING FINANCE',
  'Legal First',
  'Finance Review Outstanding',
  'no',
  '等法务确认',
  'Sent from my desk, but wait for Sam',
  'Call me on +44 7700 900123 before it goes',
  'cc legal@northwind.example',
  'This message is confidential and privileged, so do not send it to the addressee yet.',
  'On 6 May 2026 at the earliest',
  'From: sales@acme.example\nTo: bob@client.example\nSubject: New prices',
];

const read = (body: string) => typedText(body, SENDER, { sent: [SENT] }).text;
const approves = (body: string) => readPhrase(read(body)).kind === 'approve';

describe.each(Object.entries(QUOTES))('with a quote from %s', (_client, quote) => {
  test('the quote alone says nothing', () => {
    expect(read(quote)).toBe('');
  });

  test('an approval counts above it, and below it if it is marked, under any signature', () => {
    const bodies = SIGNATURES.flatMap((signature) => [
      `Hi Sam,\n\nApproved, thanks!\n\n${signature}\n\n${quote}`,
      ...(/^>/m.test(quote) ? [`${quote}\n\nApproved, thanks!\n\n${signature}`] : []),
    ]);
    expect(bodies.filter((body) => !approves(body))).toEqual([]);
  });

  test('a second thought is never lost: under the signature, inside the quote or below it', () => {
    const bodies = SECOND_THOUGHTS.flatMap((thought) => [
      ...SIGNATURES.map((signature) => `Approved\n\n${signature}\n${thought}\n\n${quote}`),
      `Approved\n${thought}\n${quote}`,
      `Approved\n\n${quote.replace(/month\./, `month.\n${thought}`)}`,
      `Approved\n\n${quote.replace(/month\./, `month. ${thought}`)}`,
      `Approved\n\n${quote}\n\n${thought}`,
    ]);
    expect(bodies.filter(approves)).toEqual([]);
  });

  test('words inside the quote never approve', () => {
    expect(approves(quote.replace('Body', 'Approved'))).toBe(false);
  });

  test('a number changed inside the quote is something typed', () => {
    expect(read(`Approved\n\n${quote.replace('40%', '15%')}`)).toContain('15% off');
  });
});

test("a colleague's approval, passed on, is not the sender's", () => {
  const theirs = `Approved\n\n${QUOTES.Outlook}`;
  expect(read(`---------- Forwarded message ---------\n${OUTLOOK}\n\n${theirs}`)).toBe('');
  expect(read(`${GMAIL}\n${marked(theirs)}`)).toBe('');
});

test("the sender's own earlier question does not hold back a later approval", () => {
  expect(read(`Approved\n\n${GMAIL}\n${marked(`Who asked?\n\n${QUOTES.Gmail}`)}`)).toBe('Approved');
});

test('a display name cannot swallow a negation', () => {
  const sender = { name: 'Not Yet', address: 'not@northwind.example' };
  expect(typedText('Approved\nNot Yet', sender, { sent: [] }).text).toBe('Approved\nNot Yet');
});

test('HTML reads like text, and what is struck out or shown as a picture is not lost', () => {
  const html =
    '<style>p{}</style><p>Ap<b>proved</b>&nbsp;<img alt="👎"></p><blockquote>a<br><s>b</s></blockquote>c';
  expect(htmlText(html)).toBe('Approved\u00a0👎\n> a\n> [struck out] b\nc');
});

test('any words above the quote survive', () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{2,9}$/), { minLength: 3, maxLength: 12 });
  fc.assert(
    fc.property(
      words,
      fc.constantFrom(...SIGNATURES),
      fc.constantFrom(...Object.values(QUOTES)),
      (typed, signature, quote) => {
        expect(read(`Approved\n${signature}\n\n${typed.join(' ')}\n${quote}`)).toContain(typed.join(' '));
      },
    ),
    { seed: 4, numRuns: 300 },
  );
});
