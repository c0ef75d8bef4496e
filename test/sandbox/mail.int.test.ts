import { simpleParser } from 'mailparser';
import { createTransport } from 'nodemailer';
import { expect, test } from 'vitest';
import { openSandbox } from './setup.ts';

const LINK = `https://gate.example/r/${'t'.repeat(120)}?a=1&b=2`;
const DRAFT = {
  from: 'Gate <reviews@acme.example>',
  to: 'jo@client.example',
  replyTo: 'reviews+key@acme.example',
  subject: 'Review: Grüße',
  text: `Please approve.\nOpen ${LINK}.`,
  html: `<a href="${LINK.replace('&', '&amp;')}">Open</a>`,
};
const codeOf = (sending: Promise<unknown>) =>
  sending.then(
    () => 250,
    (error) => error.responseCode ?? error.code,
  );

test('a mail is parsed, with its long link whole and its attachment intact', async () => {
  const { mail, env } = await openSandbox();
  const content = Buffer.from([0, 255, 13, 10]);
  const waiting = mail.waitForMessage('JO@client.example');

  await createTransport(env.SMTP_URL!).sendMail({
    ...DRAFT,
    headers: { 'Auto-Submitted': 'auto-generated' },
    attachments: [{ filename: 'a.bin', content }],
  });

  expect(await waiting).toMatchObject({
    envelope: { from: 'reviews@acme.example', to: ['jo@client.example'] },
    subject: 'Review: Grüße',
    headers: { 'auto-submitted': 'auto-generated' },
    links: [LINK],
    attachments: [{ filename: 'a.bin', content }],
  });
  expect(mail.messages({ after: await waiting })).toEqual([]);
});

test('replies and bounces go where a mail client and a mail server send them', async () => {
  const { mail } = await openSandbox();
  await createTransport(mail.url).sendMail({
    ...DRAFT,
    envelope: { from: 'bounce+key@acme.example', to: DRAFT.to },
  });
  const received = await mail.waitForMessage();

  const reply = await simpleParser(await received.reply('Approved <3'));
  const outlook = await simpleParser(
    await received.reply('No', { quote: 'outlook', format: 'text', automatic: true }),
  );
  const bounce = await simpleParser(received.bounce());

  expect(reply).toMatchObject({
    from: { text: DRAFT.to },
    to: { text: DRAFT.replyTo },
    subject: 'Re: Review: Grüße',
    inReplyTo: received.messageId,
  });
  expect(reply.text).toMatch(/^Approved <3\n\nOn .+ wrote:\n\n> Please approve\./);
  expect(reply.html).toContain('Approved &lt;3');
  expect(outlook.text).toMatch(/^No\n\n_+\nFrom: Gate/);
  expect(outlook.headers.get('auto-submitted')).toBe('auto-replied');
  expect(bounce.to).toMatchObject({ text: 'bounce+key@acme.example' });
  expect(bounce.text).toContain('Action: failed');
});

test('each fault gives the sender its own SMTP error, and ends', async () => {
  const { mail } = await openSandbox();
  const send = () => codeOf(createTransport(mail.url).sendMail(DRAFT));

  mail.faults.refuseRecipient(DRAFT.to, { code: 450, times: 1 });
  mail.faults.refuseRecipient(DRAFT.to);
  expect([await send(), await send()]).toEqual([450, 550]);
  mail.faults.clear();
  mail.faults.refuseBody({ times: 1 });
  expect(await send()).toBe(554);
  const end = mail.faults.outage();
  expect(await send()).toBe(421);
  end();
  expect(mail.messages()).toHaveLength(0);
  mail.faults.dropAfterAccepting();
  expect([await send(), await send()]).toEqual(['ECONNECTION', 250]);
  expect(mail.messages()).toHaveLength(2);
});

test('a stalled server sends no greeting, or keeps a mail without answering', async () => {
  const { mail } = await openSandbox();
  const send = (options = {}) =>
    codeOf(createTransport({ host: '127.0.0.1', port: mail.port, ...options }).sendMail(DRAFT));

  mail.faults.stall('greeting');
  expect(await send({ greetingTimeout: 300 })).toBe('ETIMEDOUT');
  mail.faults.clear();
  mail.faults.stall('answer');
  const unanswered = send();
  await mail.waitForMessage();
  expect(await send()).toBe(250);
  mail.faults.outage();

  expect(await unanswered).toBe('ECONNECTION');
});

test('a demanded login takes the password or the current OAuth token', async () => {
  const smtpLogin = { user: 'gate@acme.example', password: 'p@ss', accessToken: 'first' };
  const { mail } = await openSandbox({ smtpLogin });
  const send = (auth?: object) =>
    codeOf(createTransport({ host: '127.0.0.1', port: mail.port, auth } as any).sendMail(DRAFT));
  const oauth = { type: 'OAuth2', user: smtpLogin.user, accessToken: 'first' };

  expect(await codeOf(createTransport(mail.url).sendMail(DRAFT))).toBe(250);
  expect([await send(), await send({ user: smtpLogin.user, pass: 'no' }), await send(oauth)]).toEqual([
    530, 535, 250,
  ]);
  smtpLogin.accessToken = 'second';
  expect(await send(oauth)).toBe(535);
  expect(mail.messages().map(({ login }) => login)).toEqual([smtpLogin.user, smtpLogin.user]);
});
