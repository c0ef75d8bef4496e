import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { expect, onTestFinished, test } from 'vitest';
import { createAccessTokens } from '../../../src/channels/email/access-tokens.ts';
import type { MailServer } from '../../../src/channels/email/mail-server.ts';
import { createSmtp } from '../../../src/channels/email/smtp.ts';
import { freePort } from '../../support/free-port.ts';
import { startTokenServer } from './token-server.ts';

const MAIL = {
  from: { name: 'Reviews', address: 'gate@acme.example' },
  to: 'dana@client.example',
  bounceTo: 'gate+key@acme.example',
  subject: 'Pricing\r\nBcc: eve@else.example',
  text: 'Text',
  html: '<p>Text</p>',
  messageId: '<one@acme.example>',
};
const login = { user: 'gate', password: 'hunter2' };
const refusal = (responseCode: number) => Object.assign(new Error('no'), { responseCode });
const refuse = (code: number) => (_what: unknown, _session: unknown, done: (error: Error) => void) =>
  done(refusal(code));

async function startRelay(options: SMTPServerOptions = {}, client: Partial<MailServer> = {}) {
  const received: { from: string; to: string[]; raw: string }[] = [];
  const server = new SMTPServer({
    disableReverseLookup: true,
    authOptional: true,
    allowInsecureAuth: true,
    disabledCommands: ['STARTTLS'],
    onData(stream, { envelope }, done) {
      let raw = '';
      stream
        .on('data', (chunk) => (raw += chunk))
        .on('end', () => {
          const from = envelope.mailFrom ? envelope.mailFrom.address : '';
          received.push({ from, to: envelope.rcptTo.map(({ address }) => address), raw });
          done();
        });
    },
    ...options,
  });
  const port = await freePort();
  await new Promise<void>((resolve) => server.on('error', () => {}).listen(port, '127.0.0.1', resolve));
  onTestFinished(() => server.close());
  return { received, smtp: createSmtp({ host: '127.0.0.1', port, tls: 'off', ...client }, 3) };
}

test('a mail goes to one person, marked as automatic, and its subject adds no header', async () => {
  const { smtp, received } = await startRelay();
  expect(await smtp.send(MAIL)).toBe(MAIL.messageId);
  expect(received).toMatchObject([{ from: MAIL.bounceTo, to: [MAIL.to] }]);
  expect(received[0]?.raw).toMatch(/^Auto-Submitted: auto-generated/m);
  expect(received[0]?.raw).not.toMatch(/^Bcc:/m);
});

test.each<[string, SMTPServerOptions, Partial<MailServer>, boolean, RegExp]>([
  ['an unknown address', { onRcptTo: refuse(550) }, {}, true, /refused the address \(550/],
  ['greylisting', { onRcptTo: refuse(450) }, {}, false, /450/],
  ['a refused sender', { onMailFrom: refuse(553) }, {}, true, /MAIL_FROM/],
  ['a wrong password', { onAuth: refuse(535) }, { login }, true, /password in SMTP_URL/],
  ['a missing login', { authOptional: false }, {}, true, /password in SMTP_URL/],
  ['a login service that is down', { onAuth: refuse(454) }, { login }, false, /454/],
  ['TLS on a plain port', {}, { tls: 'implicit' }, true, /Use smtp:\/\//],
  ['a server without TLS', {}, { tls: 'required', login }, true, /offers no TLS/],
  ['a bad certificate', { disabledCommands: [] }, { tls: 'required' }, true, /certificate/],
])('%s is explained, and retried only if it can pass', async (_name, options, client, permanent, advice) => {
  const { smtp } = await startRelay(options, client);
  await expect(smtp.send(MAIL)).rejects.toMatchObject({ permanent, message: expect.stringMatching(advice) });
});

test('a server that is down is worth a retry', async () => {
  const smtp = createSmtp({ host: '127.0.0.1', port: await freePort(), tls: 'off' }, 3);
  await expect(smtp.check()).rejects.toMatchObject({ permanent: false });
});

test('a relay that refuses the bounce address gets the plain sender instead', async () => {
  const { smtp, received } = await startRelay({
    onMailFrom: ({ address }, _session, done) => done(address.includes('+') ? refusal(553) : undefined),
  });
  await smtp.send(MAIL);
  expect(received).toMatchObject([{ from: MAIL.from.address }]);
});

test('a revoked access token is renewed, and the mail goes out', async () => {
  const { tokenUrl } = await startTokenServer({ access_token: 'revoked' }, { access_token: 'fresh' });
  const tokens = createAccessTokens({ tokenUrl, clientId: 'app', refreshToken: 'r' });
  const { smtp, received } = await startRelay(
    {
      authOptional: false,
      authMethods: ['XOAUTH2'],
      onAuth: (auth, _session, done) =>
        auth.accessToken === 'fresh' ? done(null, { user: 'gate' }) : done(refusal(535)),
    },
    { login: { user: 'gate', tokens } },
  );
  await smtp.send(MAIL);
  expect(received).toHaveLength(1);
});
