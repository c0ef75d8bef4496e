import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openImap, type Cursor, type ImapFolder, type ImapSession } from '../../../src/bot/email/imap.ts';
import { createAccessTokens } from '../../../src/channels/email/access-tokens.ts';
import { startTokenServer } from '../../channels/email/token-server.ts';
import { isDovecot23, dovecotForSuite } from '../../support/dovecot.ts';
import { lacks } from '../../support/programs.ts';

describe.skipIf(lacks('dovecot'))('an IMAP folder', () => {
  const dovecot = dovecotForSuite();

  async function open(user: string, changes: Partial<ImapFolder> = {}, onMail = () => {}) {
    const login = { user, password: 'test' };
    const server = { host: '127.0.0.1', port: dovecot.port, tls: 'off', folder: 'INBOX', login } as const;
    const session = await openImap({ ...server, ...changes }, { onMail });
    onTestFinished(() => session.close());
    return session;
  }

  async function read(session: ImapSession, after?: Cursor) {
    const arrivals = [];
    for await (const batch of session.arrivals(after))
      arrivals.push(...batch.map((arrival) => ({ ...arrival, raw: arrival.raw?.toString() })));
    return arrivals;
  }

  test('gives each message once, with the time at which the server took it', async () => {
    const { user, deliver } = dovecot.mailbox();
    const yesterday = new Date(Math.floor(Date.now() / 1000 - 86_400) * 1000);
    deliver('Subject: ancient\r\n\r\n', new Date(2020, 0));
    deliver('Subject: one\r\n\r\n', yesterday);
    const onMail = vi.fn();
    const session = await open(user, {}, onMail);

    const first = await read(session);
    expect(first).toMatchObject([{ raw: 'Subject: one\r\n\r\n', receivedAt: yesterday.getTime() }]);
    expect(await read(session, first[0]?.cursor)).toEqual([]);

    deliver('Subject: two\r\n\r\n');
    await expect.poll(() => onMail).toHaveBeenCalled();
    expect(await read(session, first[0]?.cursor)).toMatchObject([{ raw: 'Subject: two\r\n\r\n' }]);
    expect(await read(session, { uidValidity: 'of a rebuilt mailbox', uid: 99 })).toHaveLength(2);
  });

  test('gives a backlog whole and in order, in batches of bounded size', async () => {
    const { user, deliver } = dovecot.mailbox();
    const megabytes = (count: number) => `${'x'.repeat(1022)}\r\n`.repeat(1024 * count);
    const sizes = [...Array<number>(52).fill(0), 11, 11, 21, 0];
    for (const [index, size] of sizes.entries()) deliver(`Subject: ${index}\r\n\r\n${megabytes(size)}`);

    const batches = [];
    for await (const batch of (await open(user)).arrivals(undefined)) batches.push(batch);
    const arrivals = batches.flat();
    expect(arrivals.map(({ cursor }) => cursor.uid)).toEqual(sizes.map((_, index) => index + 1));
    expect(arrivals.filter(({ raw }) => !raw)).toHaveLength(1);
    expect(batches.length).toBeLessThan(7);
    for (const batch of batches)
      expect(batch.reduce((sum, { raw }) => sum + (raw?.length ?? 0), 0)).toBeLessThan(20 * 2 ** 20);
  });

  test('says what is wrong with a password, a folder or a server without TLS', async () => {
    const { user } = dovecot.mailbox();
    await expect(open(user, { folder: 'Replies' })).rejects.toThrow('has no folder "Replies"');
    await expect(open(user, { tls: 'required' })).rejects.toThrow(/STARTTLS/);
    await expect(open(user, { login: { user, password: 'wrong' } })).rejects.toThrow('refused the login');
  });

  test('opens with OAuth2, renewing a token that was revoked', async ({ skip }) => {
    skip(!isDovecot23());
    const { user } = dovecot.mailbox();
    const { tokenUrl } = await startTokenServer({ access_token: 'revoked' }, { access_token: 'test' });
    const tokens = createAccessTokens({ tokenUrl, clientId: 'app', refreshToken: 'r' });
    expect((await open(user, { login: { user, tokens } })).isOpen()).toBe(true);
  });

  test('never passes for empty when the connection has dropped', async () => {
    const session = await open(dovecot.mailbox().user);
    await dovecot.kill();
    await expect(read(session)).rejects.toMatchObject({ permanent: false });
    await dovecot.restart();
  });
});
