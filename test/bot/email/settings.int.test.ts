import { expect, test } from 'vitest';
import { checkMail, createReceiver } from '../../../src/bot/email/check.ts';
import { readMailSettings } from '../../../src/bot/email/settings.ts';
import { createSettings } from '../../../src/app/settings.ts';
import { pageLink } from '../../../src/channels/email/mailer.ts';
import type { ReviewView } from '../../../src/index.ts';
import { startMailGate } from '../../channels/email/mail-gate.ts';
import { freePort } from '../../support/free-port.ts';

const BASE = { SMTP_URL: 'smtp://127.0.0.1:2525', MAIL_FROM: 'reviews@acme.example' };
const read = (environment: Record<string, string>) =>
  readMailSettings(createSettings({}, { ...BASE, ...environment }));

test.each([
  ['smtps://u:p@mail.example', 465, 'implicit'],
  ['smtp://u:p@mail.example:465', 465, 'implicit'],
  ['smtp://u:p@mail.example', 587, 'required'],
  ['smtp://mail.example:25', 25, 'offered'],
  ['smtp://u:p@mail.example?ignoreTLS=true', 587, 'off'],
  ['smtp://u:p@[::1]:25', 25, 'off'],
])('%s means port %i with TLS %s', (SMTP_URL, port, tls) => {
  expect(read({ SMTP_URL })?.smtp).toMatchObject({ port, tls });
});

test('addresses default to the logins, and a password may hold any sign', () => {
  const login = 'gate@acme.example:p%23ss@word@mail.example';
  expect(
    read({ MAIL_FROM: '', SMTP_URL: `smtps://${login}`, IMAP_URL: `imaps://${login}/Reviews/In` }),
  ).toMatchObject({
    from: { address: 'gate@acme.example' },
    replyTo: 'gate@acme.example',
    imap: { port: 993, folder: 'Reviews/In', login: { user: 'gate@acme.example', password: 'p#ss@word' } },
  });
});

test.each([
  [{ SMTP_URL: 'mail.example:587' }, /SMTP_URL.*must be a URL/],
  [{ SMTP_URL: 'smtp://u:hunter2%@mail.example' }, /percent-encoded/],
  [{ SMTP_URL: 'smtp://u:1234#hunter2@mail.example' }, /percent-encoded/],
  [{ SMTP_URL: 'smtp://mail.example?sendmail=true' }, /takes only the options/],
  [{ SMTP_URL: 'smtp://u@mail.example' }, /password or the MAIL_OAUTH_/],
  [{ SMTP_URL: '', IMAP_URL: 'imaps://u:hunter2@mail.example' }, /SMTP_URL is needed/],
  [{ IMAP_URL: 'imaps://u:hunter2@mail.example' }, /MAIL_REPLY_TO is needed/],
  [{ MAIL_FROM: '' }, /MAIL_FROM is needed/],
  [{ MAIL_FROM: 'a@acme.example, b@acme.example' }, /MAIL_FROM.*one address/],
  [{ MAIL_REPLY_TO: `${'a'.repeat(40)}@acme.example` }, /room for a reply key/],
  [{ MAIL_OAUTH_CLIENT_SECRET: 'hunter2' }, /needs MAIL_OAUTH_TOKEN_URL/],
  [{ MAIL_OAUTH_TOKEN_URL: 'http://login.example/token' }, /https/],
  [{ MAIL_OAUTH_TOKEN_URL: 'token' }, /must be a URL/],
])('%j is refused by name, without its secret', (environment, message) => {
  expect(() => read(environment)).toThrow(
    expect.objectContaining({ code: 'invalid-config', message: expect.stringMatching(message) }),
  );
  expect(() => read(environment)).not.toThrow('hunter2');
});

test('with a mail server elsewhere, no link to this machine is ever sent', async () => {
  const { runtime } = await startMailGate();
  const link = (environment: Record<string, string>) =>
    pageLink(
      createReceiver(runtime, read({ SMTP_URL: 'smtp://mail.example', ...environment })!),
      {} as ReviewView,
    );

  await expect(link({})).rejects.toMatchObject({
    permanent: true,
    message: expect.stringMatching(/HUMAN_GATE_PUBLIC_URL.*MAIL_REPLY_TO/),
  });
  expect(await link({ MAIL_REPLY_TO: 'replies@acme.example' })).toBeUndefined();
});

test('the checks say which server works and which does not, and send nothing', async () => {
  const { runtime, mail } = await startMailGate();
  const settings = read({
    SMTP_URL: mail.url,
    IMAP_URL: `imap://gate@acme.example:p@127.0.0.1:${await freePort()}`,
  })!;
  expect(await checkMail(createReceiver(runtime, settings), settings)).toMatchObject([
    { name: 'SMTP', status: 'ok' },
    { name: 'IMAP', status: 'fail', detail: expect.stringContaining('IMAP_URL') },
    { name: 'SMTP limits', status: 'ok' },
    { name: 'Email answers', status: 'ok' },
    { name: 'Reply senders', status: 'warn' },
  ]);
  expect(mail.messages()).toEqual([]);
});
