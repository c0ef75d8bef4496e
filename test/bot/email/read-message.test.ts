import fc from 'fast-check';
import { createTransport } from 'nodemailer';
import { expect, test } from 'vitest';
import { isAuthentic } from '../../../src/bot/email/authentication.ts';
import { LARGEST_MESSAGE, readMessage } from '../../../src/bot/email/read-message.ts';
import { typedText } from '../../../src/bot/email/typed-text.ts';
import { readPhrase } from '../../../src/present/phrases/read-phrase.ts';
import { fillSample, SAMPLES } from './samples.ts';

const QUOTED = 'Outreach agent asks for your review\n\nApprove\n\nWe can offer 40% off.';
const VALUES = {
  TO: 'gate+key@acme.example',
  FROM: 'dana@example.com',
  MESSAGE_ID: '<a@b>',
  SUBJECT: 'Review',
  QUOTED,
};

async function labelOf(raw: Buffer) {
  const message = await readMessage(raw);
  if (message.kind !== 'reply') return message.kind === 'bounce' ? 'bounce' : 'ignore';
  if (message.sender.address !== VALUES.FROM) return 'ignore';
  const { kind } = readPhrase(typedText(message.body, message.sender, { sent: [QUOTED] }).text);
  return kind === 'approve' || kind === 'reject' ? kind : 'no-decision';
}

const mail = (headers: string, body = 'Approved') =>
  Buffer.from(`${/^From:/m.test(headers) ? '' : 'From: dana@example.com\n'}${headers}\n\n${body}`);

test.each(Object.entries(SAMPLES))('%s is read as its label says', async (name, { label }) => {
  expect(await labelOf(fillSample(name, VALUES))).toBe(label);
});

test('a message from a pipe, with bare line feeds and an envelope line, is the same message', async () => {
  const raw = fillSample('gmail-approve.eml', VALUES);
  const piped = `From dana@example.com Tue May  5 14:02:11 2026\n${raw.toString().replaceAll('\r\n', '\n')}`;
  expect(await readMessage(Buffer.from(piped))).toEqual(await readMessage(raw));
});

test.each([
  'Auto-Submitted: auto-generated (failure)',
  'Return-Path: <>',
  'Precedence: bulk',
  'X-Autoreply: yes',
  'X-Apple-Action: VACATION',
  'Subject: [EXT] Out of Office: Review',
  'Subject: =?utf-8?Q?R=C3=A9ponse_automatique?= : Review',
  'Subject: Read: Review',
  'Content-Type: multipart/report; report-type=disposition-notification; boundary=x',
  'From: no-reply@example.com',
  'From: MAILER-DAEMON@example.com\nSubject: Warning: could not send message for past 4 hours',
])('mail with %j is automatic', async (headers) => {
  expect(await readMessage(mail(headers))).toMatchObject({ kind: 'automatic' });
});

test.each([
  'Auto-Submitted: no',
  'X-Auto-Response-Suppress: All',
  'Subject: Re: Review: Out of office policy',
  'Subject: Re: Review: Undeliverable parcels',
])('mail with %j is from a person', async (headers) => {
  expect(await labelOf(mail(headers))).toBe('approve');
});

test('a bounce is final by its own words, not by those of the subject that it returns', async () => {
  const notice = (body: string) =>
    mail('From: postmaster@example.com\nSubject: Undeliverable: Review: Delay warning', body);
  expect(await readMessage(notice('550 5.1.1 unknown'))).toMatchObject({
    kind: 'bounce',
    cause: '550 5.1.1 unknown',
  });
  expect(await readMessage(notice('Delivery will be retried.'))).toMatchObject({ kind: 'automatic' });
});

test('words struck out in the HTML part hold back an approval in the plain part', async () => {
  const parts = `--x\n\nApproved\n--x\nContent-Type: text/html\n\n<del>Approved</del>\n--x--`;
  expect(await labelOf(mail('Content-Type: multipart/alternative; boundary=x', parts))).toBe('no-decision');
});

test.each([
  ['nothing', Buffer.alloc(0)],
  ['two senders', mail('From: dana@example.com, eve@else.example')],
  ['two From headers', mail('From: eve@else.example\nFrom: dana@example.com')],
  ['too many bytes', Buffer.concat([mail('Subject: x'), Buffer.alloc(LARGEST_MESSAGE)])],
  ['too many lines', mail('Subject: x', 'a\n'.repeat(40_000))],
  ['too many parts', mail('Content-Type: multipart/mixed; boundary=x', '--x\n\na\n'.repeat(500))],
  ['bottomless HTML', mail('Content-Type: text/html', '<div>'.repeat(100_000))],
])('a message with %s is unreadable', async (_name, raw) => {
  expect(await readMessage(raw)).toMatchObject({ kind: 'unreadable' });
});

test('a second part that is not another form of the first is read too', async () => {
  const parts = `--x\n\nApproved\n--x\nContent-Type: text/html\n\n<p>except the price</p>\n--x--`;
  expect(await labelOf(mail('Content-Type: multipart/mixed; boundary=x', parts))).toBe('no-decision');
});

test.each(['utf8', 'utf16le'] as const)(
  'a message saved as %s with a byte-order mark reads the same',
  async (encoding) => {
    expect(await labelOf(Buffer.from(`\ufeff${mail('Subject: Re: Review').toString()}`, encoding))).toBe(
      'approve',
    );
  },
);

test('damage to a message never throws', async () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { maxLength: 30 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...Object.keys(SAMPLES)), damage, async (name, changes) => {
      const raw = fillSample(name, VALUES);
      for (const [place, byte] of changes) raw[place % raw.length] = byte;
      const label = await labelOf(raw);
      if (SAMPLES[name]?.label === 'reject') expect(label).not.toBe('approve');
    }),
    { seed: 4, numRuns: 400 },
  );
});

test.each([
  [true, 'mx.acme.example; dmarc=pass (p=reject) header.from=client.example'],
  [true, 'MX.acme.example 1; spf=none; dkim=pass header.i=@client.example'],
  [true, 'mx.acme.example; spf=pass smtp.mailfrom=dana@client.example'],
  [false, 'mx.acme.example; dkim=pass header.d=evil.example; spf=pass smtp.mailfrom=evil.example'],
  [false, 'mx.acme.example; dkim=pass header.d=ient.example'],
  [false, 'mx.acme.example; dkim=neutral header.d=client.example; dmarc=none header.from=client.example'],
  [false, 'mx.acme.example; spf=pass smtp.mailfrom=client.example; dmarc=fail header.from=client.example'],
  [false, 'mx.acme.example; spf=fail (a; dmarc=pass header.from=client.example )'],
  [false, 'mx.acme.example; spf=pass smtp.mailfrom="a@client.example "@evil.example'],
  [false, 'mx.acme.example.evil.example; dmarc=pass header.from=client.example'],
])('authentic is %s for %j', (expected, header) => {
  expect(isAuthentic('dana@client.example', { results: [header], authAs: [] }, 'mx.acme.example')).toBe(
    expected,
  );
});

test("only the named server's topmost results count", () => {
  const pass = 'dmarc=pass action=none header.from=client.example';
  const check = (server: string, ...results: string[]) =>
    isAuthentic('dana@client.example', { results, authAs: [] }, server);
  expect(check('mx', 'mx; dmarc=none', `mx; ${pass}`)).toBe(false);
  expect(check('mx', 'filter; none', `mx; ${pass}`)).toBe(true);
  expect(check('mx')).toBe(false);
  expect(check('microsoft-365', `spf=none; ${pass}`)).toBe(true);
});

const PASS = 'dmarc=pass action=none header.from=client.example';
const FAIL = 'spf=fail smtp.mailfrom=client.example; dmarc=fail header.from=client.example';
const UNCHECKED = 'dkim=none (message not signed) header.d=none;dmarc=none header.from=client.example;';

test.each<[boolean, string[], string[]]>([
  [true, [`mx.microsoft.com 1; spf=none; ${PASS}`], ['Anonymous']],
  [false, [`mx.microsoft.com 1; ${FAIL}`, PASS], ['Anonymous']],
  [false, [FAIL, `mx.microsoft.com 1; ${PASS}`], ['Anonymous']],
  [false, [`mx.renamed.example; ${FAIL}`, PASS], ['Anonymous']],
  [true, [`mx.microsoft.com 1; ${UNCHECKED}`], ['Internal']],
  [true, [UNCHECKED], ['Internal']],
  [false, [UNCHECKED], []],
  [false, [UNCHECKED], ['Internal', 'Anonymous']],
  [false, [`spf=none smtp.mailfrom=evil.example; ${UNCHECKED}`], ['Internal']],
  [false, [`mx.renamed.example; ${FAIL}`], ['Internal']],
])('in Microsoft 365, authentic is %s for %j sent as %j', (expected, results, authAs) => {
  for (const server of ['microsoft-365', 'mx.microsoft.com'])
    expect(isAuthentic('dana@client.example', { results, authAs }, server)).toBe(expected);
});

test("no other server is trusted to remove Microsoft's mark of a colleague", () => {
  const stamps = { results: [`mx; ${UNCHECKED}`], authAs: ['Internal'] };
  expect(isAuthentic('dana@client.example', stamps, 'mx')).toBe(false);
});

test('a pasted screenshot counts as an attachment, and a logo does not', async () => {
  const attachments = Object.entries({ logo: 5000, screenshot: 150_000 }).map(([cid, size]) => ({
    cid,
    filename: `${cid}.png`,
    content: Buffer.alloc(size),
  }));
  const { message } = await createTransport({ streamTransport: true, buffer: true }).sendMail({
    from: 'kim@client.example',
    html: 'Approved <img src="cid:screenshot"><img src="cid:logo">',
    attachments,
  });
  expect(await readMessage(message as Buffer)).toMatchObject({ attachments: ['screenshot.png'] });
});
