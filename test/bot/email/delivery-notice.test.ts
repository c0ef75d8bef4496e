import { expect, test } from 'vitest';
import { readMessage } from '../../../src/bot/email/read-message.ts';

const SERVER = 'From: MAILER-DAEMON@mx.example';
const NO_SENDER = 'Return-Path: <>\nFrom: no-reply@carrier.example';
const RETURNED =
  '\n\nReceived: by mx.example\nSubject: Review: Delay warning\n\nWe will retry. 550 units failed.';

const read = (headers: string, subject: string, body: string) =>
  readMessage(Buffer.from(`${headers}\nSubject: ${subject}\n\n${body}${RETURNED}`));

const report = (words: string, fields: string) =>
  readMessage(
    Buffer.from(
      `${SERVER}\nContent-Type: multipart/report; boundary=x\n\n--x\n\n${words}\n--x\nContent-Type: message/delivery-status\n\n${fields}\n--x--`,
    ),
  );

test.each([
  [NO_SENDER, 'Mail', 'It could not be delivered because the mailbox is full.', 'the mailbox is full'],
  [SERVER, '配信できませんでした', 'RCPT TO:<a@b.example>\n550 5.1.1 user unknown', '550 5.1.1 user unknown'],
  [
    SERVER,
    'お知らせ',
    '次のあて先へのメッセージは送信できませんでした。\n宛先が見つかりません。',
    '見つかりません',
  ],
  [SERVER, 'Onbestelbaar: Review: Prices', 'Het adres is inactive.', 'inactive'],
  [
    SERVER,
    'Notice',
    'Host 192.0.2.550 said:\n-- 5.4.1 Recipient address rejected',
    '5.4.1 Recipient address',
  ],
  [
    SERVER,
    'Mail System Error',
    'Each of these recipients was\nover quota at the time.',
    'recipients was over quota',
  ],
  [SERVER, 'Warning: message returned', 'This is a permanent error.\nUnrouteable address', 'Unrouteable'],
  [
    SERVER,
    'Notice',
    'Final-Recipient: rfc822; a@b.example\nAction: failed\nStatus: 5.2.2',
    '5.2.2 the mailbox is full',
  ],
  ['From: Mail Delivery Subsystem <>', 'Returned mail', '550: <a@b.example> no such user', 'no such user'],
])('a notice from %j about %j is a final bounce, with its reason', async (headers, subject, body, cause) => {
  expect(await read(headers, subject, body)).toMatchObject({
    kind: 'bounce',
    cause: expect.stringContaining(cause),
  });
});

test.each([
  [SERVER, 'Delivery status notification: warning', 'This is a temporary failure report.'],
  [SERVER, 'Delivery failure', 'It has not yet been delivered. You do not have to resend it. 450 4.2.2 Full'],
  [SERVER, '配送遅延のお知らせ', '送信できませんでした。'],
  [SERVER, 'Delivered', 'Your mail was handed to its recipient.'],
  [
    'Return-Path: <>\nFrom: dana@client.example',
    'Re: Review: Failed payments',
    'I am away, returning on 5.1.26.',
  ],
  [
    'Return-Path: <>\nFrom: dana@client.example',
    'Automatic reply: Review',
    'Mail will not be delivered to me.',
  ],
  [NO_SENDER, 'Ticket 550 opened', 'We have your error report.'],
])('mail from %j about %j is automatic, and no bounce', async (headers, subject, body) => {
  expect(await read(headers, subject, body)).toMatchObject({ kind: 'automatic' });
});

test('a person who writes of a failed delivery has sent a reply', async () => {
  const mail = await read(
    'From: dana@client.example',
    'Undeliverable',
    'Action: failed\nIt was not delivered.',
  );
  expect(mail).toMatchObject({ kind: 'reply' });
});

test('a report gives the best reason that any of its parts holds', async () => {
  const cause = async (words: string, fields: string) =>
    ((await report(words, fields)) as { cause?: string }).cause;
  expect(await cause('Sorry.', 'Action: expired\nStatus: 4.4.7')).toBe(
    '4.4.7 the receiving server could not be reached',
  );
  expect(await cause('The user is unknown.', 'Action: Failure\nDiagnostic-Code: smtp;\nStatus: 5.0.0')).toBe(
    'The user is unknown',
  );
  expect(await cause('It failed.', 'Action: delayed\nStatus: 4.4.1')).toBeUndefined();
});
