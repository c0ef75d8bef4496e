import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createSettings } from '../../../src/app/settings.ts';
import { checkLimits, checkMail, checkSenders, createReceiver } from '../../../src/bot/email/check.ts';
import { openImap } from '../../../src/bot/email/imap.ts';
import { readMailSettings } from '../../../src/bot/email/settings.ts';
import { createSmtp } from '../../../src/channels/email/smtp.ts';
import type { DeliveryFault } from '../../../src/gate/errors.ts';
import { startSandbox, type Inbox } from '../../../src/sandbox/index.ts';
import { DANA, DRAFT, startMailGate } from './mail-gate.ts';

const GATE = 'reviews@acme.example';
const MAIL = {
  from: { name: '', address: GATE },
  to: DANA,
  subject: 'Hi',
  text: 'Hi',
  html: 'Hi',
  messageId: '<1@acme.example>',
};

const settingsOf = (environment: Record<string, string>) =>
  readMailSettings(createSettings({}, { MAIL_FROM: GATE, ...environment }))!;
const smtpTo = ({ port }: Inbox, connections = 3) =>
  createSmtp({ host: '127.0.0.1', port, tls: 'off' }, connections);

async function startMailbox() {
  const sandbox = await startSandbox({ imapPort: 0 });
  onTestFinished(() => sandbox.close());
  return sandbox;
}

describe('Microsoft 365', () => {
  test.each([
    ['genuine', 'decided'],
    ['colleague', 'decided'],
    ['forged', 'ignored'],
  ] as const)('a %s reply is %s, whatever headers its sender wrote', async (microsoft365, outcome) => {
    const { gate, mail, pipe } = await startMailGate({ mailAuthservId: 'microsoft-365' });
    await gate.open(DRAFT, 'all', DANA);
    const headers = {
      'Authentication-Results': `dmarc=${microsoft365 === 'forged' ? 'pass' : 'none'} header.from=client.example`,
      'X-MS-Exchange-Organization-AuthAs': 'Internal',
    };
    const reply = await (await mail.waitForMessage(DANA)).reply('Approved', { microsoft365, headers });
    expect(await pipe(reply)).toMatchObject({ outcome });
  });

  test('mails that are sent together reuse three connections', async () => {
    const { mail } = await startMailbox();
    mail.provider.maxConnections = 3;
    const smtp = smtpTo(mail);
    await Promise.all(Array.from({ length: 20 }, () => smtp.send(MAIL)));
    expect(mail.traffic).toEqual({ connections: 3, refusals: [] });
  });

  test('two processes together send 30 mails a minute, and the rest wait for the next', async () => {
    const { mail, runtime } = await startMailGate();
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    mail.provider.mailsPerMinute = 30;
    const settings = settingsOf({ SMTP_URL: mail.url, SMTP_MAILS_PER_MINUTE: '30' });
    const senders = [createReceiver(runtime, settings).smtp, createReceiver(runtime, settings).smtp];
    const waits: number[] = [];
    const sendAll = (count: number) =>
      Promise.all(
        Array.from({ length: count }, (_, index) =>
          senders[index % 2]!.send(MAIL).catch((fault: DeliveryFault) => waits.push(fault.retryAfter ?? 0)),
        ),
      );

    await sendAll(36);
    expect([mail.messages().length, waits.length]).toEqual([30, 6]);
    expect(Math.min(...waits)).toBeGreaterThan(60_000);
    vi.setSystemTime(Date.now() + Math.max(...waits) + 1);
    await sendAll(6);
    expect([mail.messages().length, mail.traffic.refusals]).toEqual([36, []]);
  });

  test.each(['maxConnections', 'mailsPerMinute'] as const)(
    'a refusal over %s is a wait, not a failure',
    async (limit) => {
      const { mail } = await startMailbox();
      mail.provider[limit] = 0;
      await expect(smtpTo(mail).send(MAIL)).rejects.toMatchObject({
        permanent: false,
        retryAfter: expect.any(Number),
      });
    },
  );

  test.each([undefined, 'spring'])(
    'throttling outlasts the delivery window, in the campaign %s',
    async (campaign) => {
      const { gate, mail } = await startMailGate({ deliveryWindow: 1 });
      mail.provider.maxConnections = 0;
      const opened = await Promise.all([1, 2].map((n) => gate.open(`Draft ${n}`, 'all', DANA, { campaign })));
      await expect.poll(() => mail.traffic.refusals.length).toBeGreaterThan(2);
      mail.provider.maxConnections = 3;
      await mail.waitForMessage(DANA);
      for (const { id } of opened) expect(await gate.get(id!)).toMatchObject({ status: 'pending' });
    },
  );

  test('its limits are the default for its hosts, and doctor fails on higher ones or another server name', () => {
    const hosts = {
      SMTP_URL: 'smtp://smtp.office365.com',
      IMAP_URL: `imaps://${GATE}:p@outlook.office365.com`,
    };
    expect(settingsOf(hosts).limits).toEqual({ connections: 3, perMinute: 30 });
    expect(settingsOf({ SMTP_URL: 'smtp://mail.example' }).limits.perMinute).toBeUndefined();
    expect(checkLimits(settingsOf(hosts)).status).toBe('ok');
    expect(checkLimits(settingsOf({ ...hosts, SMTP_MAILS_PER_MINUTE: '60' })).status).toBe('fail');
    expect(checkSenders(settingsOf({ ...hosts, MAIL_AUTHSERV_ID: 'outlook.com' }), [])).toEqual({
      status: 'fail',
      detail: expect.stringContaining('Set MAIL_AUTHSERV_ID to microsoft-365'),
    });
  });

  test('doctor fails on a receiving server that none of the mail in the mailbox has passed', async () => {
    const { runtime } = await startMailGate();
    const { mail, env } = await startMailbox();
    async function senders(MAIL_AUTHSERV_ID: string) {
      const settings = settingsOf({ ...env, MAIL_AUTHSERV_ID });
      return (await checkMail(createReceiver(runtime, settings), settings)).at(-1);
    }
    expect(await senders('mx.google.com')).toMatchObject({ status: 'warn' });

    await smtpTo(mail).send(MAIL);
    const reply = await mail.deliver(await mail.messages()[0]!.reply('Hello', { microsoft365: 'genuine' }));
    expect(await senders('mx.google.com')).toMatchObject({
      status: 'fail',
      detail: expect.stringContaining('to microsoft-365'),
    });
    expect(await senders('microsoft-365')).toMatchObject({ status: 'ok' });
    expect(reply.fetchedAt).toBeUndefined();
  });
});

describe('Gmail', () => {
  test('a review that you send yourself is decided by your reply, and not by its own copy', async () => {
    const { gate, mail, pipe } = await startMailGate({ mailReplyTo: GATE });
    const { id } = await gate.open(DRAFT, 'all', GATE);
    const request = await mail.waitForMessage(GATE);
    expect(await pipe(request.raw)).toMatchObject({ outcome: 'ignored' });
    expect(await pipe(await request.reply('Approved'))).toMatchObject({ outcome: 'decided', reviewId: id });
  });

  test("anyone else's mail is addressed to them", async () => {
    const { gate, mail } = await startMailGate();
    await gate.open(DRAFT, 'all', DANA);
    expect((await mail.waitForMessage(DANA)).to).toEqual([DANA]);
  });
});

describe('Amazon SES', () => {
  test('an unverified bounce address is tried once, and a bounce is then known by its Message-ID', async () => {
    const { gate, mail, pipe } = await startMailGate();
    mail.provider.verifiedSenders = [GATE];
    await gate.open(DRAFT, 'all', DANA);
    const first = await mail.waitForMessage(DANA);
    expect(first.envelope.from).toBe(GATE);
    expect(await pipe(first.bounce())).toMatchObject({ outcome: 'bounced' });

    await gate.open(DRAFT, 'all', 'lee@client.example');
    await mail.waitForMessage('lee@client.example');
    expect(mail.traffic.refusals).toHaveLength(1);
  });

  test('an unverified MAIL_FROM fails at once, with the fix', async () => {
    const { gate, mail } = await startMailGate();
    mail.provider.verifiedSenders = [];
    await expect(gate.wait((await gate.open(DRAFT, 'all', DANA)).id!)).rejects.toMatchObject({
      code: 'channel-unreachable',
      message: expect.stringMatching(/not verified.*Verify MAIL_FROM/),
    });
  });

  test('doctor fails from a refusal of the sender until a mail is taken, but not for a refused reviewer', async () => {
    const { gate, mail, runtime } = await startMailGate();
    const refused = async () =>
      expect(gate.wait((await gate.open(DRAFT, 'all', DANA)).id!)).rejects.toThrow('Could not reach');
    async function failures(MAIL_FROM = GATE) {
      const settings = settingsOf({ SMTP_URL: mail.url, MAIL_FROM });
      const checks = await checkMail(createReceiver(runtime, settings), settings);
      return checks.filter(({ name, status }) => name.startsWith('SMTP') && status === 'fail');
    }
    mail.faults.refuseRecipient(DANA);
    await refused();
    expect(await failures()).toEqual([]);

    mail.faults.clear();
    mail.provider.verifiedSenders = [];
    await refused();
    expect(await failures()).toMatchObject([{ detail: expect.stringMatching(/Verify MAIL_FROM.*--send/) }]);
    expect(await failures('other@acme.example')).toEqual([]);

    mail.provider.verifiedSenders = [GATE];
    await gate.open(DRAFT, 'all', DANA);
    await expect.poll(failures).toEqual([]);
  });
});

describe('an IMAP refusal', () => {
  test.each([
    ['LOGIN', '[ALERT] Application-specific password required', true],
    ['LOGIN', '[UNAVAILABLE] The user database is down', false],
    ['LOGIN', '[ALERT] Too many simultaneous connections.', false],
    ['SELECT', 'User is authenticated but not connected.', false],
    ['UID SEARCH', 'The index is being rebuilt', false],
  ])("at %s keeps the server's words: %s", async (command, words, permanent) => {
    const { mail, env } = await startMailbox();
    mail.faults.refuseImap(command, `${words} for sandbox`);
    const reading = openImap(settingsOf(env).imap!).then((session) => session.arrivals(undefined).next());
    // "sandbox" is the password.
    await expect(reading).rejects.toMatchObject({
      permanent,
      message: expect.stringContaining(`${words} for …`),
    });
    await expect(reading).rejects.toThrow(/\)\. (Check|If that lasts)/);
  });
});
