import { once } from 'node:events';
import { ImapFlow } from 'imapflow';
import { createTransport } from 'nodemailer';
import { expect, onTestFinished, test } from 'vitest';
import { openSandbox } from './setup.ts';

const REQUEST = {
  from: 'reviews@acme.example',
  replyTo: 'reviews+key@acme.example',
  to: 'jo@client.example',
  subject: 'Offer',
  text: 'Please review.',
  html: '<a href="mailto:reviews+key@acme.example?subject=A+B&amp;body=Reject%3A%0D%0AGr%C3%BC%C3%9Fe"> Reject </a>',
};

async function logIn(url: string, pass?: string) {
  const { hostname: host, port, username, password } = new URL(url);
  const auth = { user: decodeURIComponent(username), pass: pass ?? password };
  const client = new ImapFlow({ host, port: Number(port), secure: false, auth, logger: false });
  onTestFinished(() => client.close());
  await client.on('error', () => {}).connect();
  return client;
}

async function withRequest() {
  const { mail, env } = await openSandbox({ imapPort: 0 });
  await createTransport(mail.url).sendMail(REQUEST);
  return { mail, url: env.IMAP_URL!, request: await mail.waitForMessage() };
}

test("an IMAP client is told of the app's mail and no other, and gets it byte for byte", async () => {
  const { mail, url, request } = await withRequest();
  const client = await logIn(url);
  expect((await client.mailboxOpen('INBOX')).exists).toBe(0);
  const told = once(client, 'exists');
  void client.idle();

  const reply = await mail.deliver(await request.reply('Grüße 👎'));
  await told;
  const bounce = await mail.deliver(request.bounce());

  const search = (query: object) => client.search(query, { uid: true });
  expect(await search({ since: new Date(Date.now() - 86_400_000) })).toEqual([reply.id, bounce.id]);
  expect(await search({ uid: '99:*' })).toEqual([bounce.id]);
  await client.messageFlagsAdd(`${reply.id}`, ['\\Seen'], { uid: true });
  const wanted = { source: true, size: true, flags: true, internalDate: true };
  expect(await client.fetchOne(`${reply.id}`, wanted, { uid: true })).toMatchObject({
    source: reply.raw,
    size: reply.raw.length,
    flags: new Set(['\\Seen']),
    internalDate: new Date(Math.floor(reply.receivedAt.getTime() / 1000) * 1000),
  });
  expect([reply.fetchedAt, bounce.fetchedAt]).toEqual([expect.any(Date), undefined]);
});

test('a wrong password or folder is refused, and there is no mailbox unless it is asked for', async () => {
  const { url } = await withRequest();

  await expect(logIn(url, 'wrong')).rejects.toMatchObject({ authenticationFailed: true });
  await expect((await logIn(url)).mailboxOpen('Other')).rejects.toMatchObject({ mailboxMissing: true });
  expect((await openSandbox()).env).not.toHaveProperty('IMAP_URL');
});

test('a mailto: link composes a new mail, in which a plus stays a plus', async () => {
  const { mail, request } = await withRequest();

  const sent = await mail.deliver(await request.replyByLink('Reject'));

  expect(sent).toMatchObject({
    envelope: { from: 'jo@client.example', to: ['reviews+key@acme.example'] },
    subject: 'A+B',
    text: 'Reject:\nGrüße\n',
  });
  expect(sent.headers).not.toHaveProperty('in-reply-to');
});
