import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import { LARGEST_MESSAGE } from '../../src/bot/email/read-message.ts';
import { DANA, DRAFT, startMailSandbox } from '../channels/email/mail-gate.ts';
import { startCommand } from '../support/command.ts';
import { dovecotForSuite } from '../support/dovecot.ts';
import { onBothStores, startGate } from '../support/gate.ts';
import { lacks } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';
import { spawnService } from '../support/service.ts';

describe.skipIf(lacks('dovecot'))('replies read from a mailbox', () => {
  const dovecot = dovecotForSuite();

  onBothStores((freshStore) => {
    async function setUp() {
      const sandbox = await startMailSandbox();
      const mailbox = dovecot.mailbox();
      const store = freshStore();
      const { smtpUrl, mailFrom, mailReplyTo } = sandbox.mailConfig;
      return {
        mail: sandbox.mail,
        mailbox,
        config: { ...store.config, ...sandbox.mailConfig, imapUrl: mailbox.url },
        env: {
          ...store.env,
          SMTP_URL: smtpUrl,
          MAIL_FROM: mailFrom,
          MAIL_REPLY_TO: mailReplyTo,
          IMAP_URL: mailbox.url,
        },
      };
    }

    test('waste in the mailbox is set aside, and two gates on one store act once on what follows it', async () => {
      const { mail, mailbox, config } = await setUp();
      const { id } = await startGate(config).open(DRAFT, 'all', DANA);
      const result = startGate(config).wait(id!);
      const sent = await mail.waitForMessage(DANA);
      const question = await sent.reply('Is this the final price?');

      mailbox.deliver(Buffer.from([0, 255, 254, 1, 10]));
      mailbox.deliver(`Subject: Huge\r\n\r\n${`${'x'.repeat(998)}\r\n`.repeat(LARGEST_MESSAGE / 990)}`);
      mailbox.deliver('From: news@shop.example\r\nSubject: Not ours\r\n\r\nApproved');
      mailbox.deliver(await sent.reply('Approved', { automatic: true }));
      mailbox.deliver(question);
      mailbox.deliver(question);
      const answer = await mail.waitForMessage({ text: 'still open' });
      mailbox.deliver(await answer.reply('Approved, thanks!\n\nSent from my iPhone'));

      expect(await result).toMatchObject({
        approved: true,
        comments: [{ text: 'Is this the final price?' }],
      });
      await expect.poll(mailbox.flags).toEqual(['F', 'F', '', '', 'S', 'S', 'S']);
      expect(mail.messages()).toHaveLength(2);
    });

    test('a bounced address falls back to the next channel, and a delay does not', async () => {
      const { mail, mailbox, config } = await setUp();
      const gate = startGate(config);
      const { id } = await gate.open(DRAFT, 'all', DANA, { fallback: 'lee@client.example' });
      const sent = await mail.waitForMessage(DANA);
      mailbox.deliver(sent.bounce({ action: 'delayed' }));
      mailbox.deliver(sent.bounce({ status: '5.2.1' }));

      mailbox.deliver(await (await mail.waitForMessage('lee@client.example')).reply('Approved'));
      expect(await gate.wait(id!)).toMatchObject({
        approved: true,
        reviewers: [{ id: 'lee@client.example' }],
      });
      expect((await gate.get(id!)).attempts).toEqual([
        { channel: DANA, cause: expect.stringContaining('5.2.1') },
      ]);
    });

    test('a reply that comes during an IMAP outage is not lost', async () => {
      const { mail, mailbox, config } = await setUp();
      const result = startGate(config).humanGate(DRAFT, 'all', DANA);
      const sent = await mail.waitForMessage(DANA);
      await dovecot.kill();
      mailbox.deliver(await sent.reply('Reject: wrong price'));
      await dovecot.restart();
      expect(await result).toMatchObject({ outcome: 'rejected', reason: 'wrong price' });
    });

    test('after kill -9, the service takes a reply that came meanwhile', async () => {
      const { mail, mailbox, env: settings } = await setUp();
      const first = await spawnService({ env: { ...settings, HUMAN_GATE_ALLOWED_CHANNELS: DANA } });
      const agent = first.client();
      const { id } = await agent.open(DRAFT, 'all', DANA);
      const sent = await mail.waitForMessage(DANA);
      await first.stop('SIGKILL');
      mailbox.deliver(await sent.reply('Approved'));

      const second = await spawnService({ env: settings, cwd: first.cwd, port: first.port });
      expect(await agent.wait(id!)).toMatchObject({ approved: true });
      expect(await second.stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining('40% off') });
      expect(new Set(mail.messages().map(({ messageId }) => messageId)).size).toBe(1);
    });

    test('the ask command hears a reply, prints the text and exits', async () => {
      const { mail, mailbox, env } = await setUp();
      const args = ['ask', '-', '--level', 'all', '--channel', DANA];
      const asking = startCommand(args, {
        cwd: scratchFolder(),
        env: { ...env, HUMAN_GATE_PORT: '0' },
        input: 'Send the offer.\n',
      });
      mailbox.deliver(await (await mail.waitForMessage(DANA)).reply('lgtm'));
      expect(await asking.exited).toMatchObject({ code: 0, stdout: 'Send the offer.\n' });
    });

    test('after downtime across the deadline, a reply that arrived in time counts and a later one does not', async () => {
      const { mail, mailbox, config } = await setUp();
      const ago = (minutes: number) => new Date(vi.getRealSystemTime() - minutes * 60_000);
      vi.useFakeTimers({ toFake: ['Date'], now: ago(120), shouldAdvanceTime: true });
      onTestFinished(() => void vi.useRealTimers());
      const before = startGate(config);
      const punctual = await before.open(DRAFT, 'all', DANA, { timeout: '1h' });
      const late = await before.open(DRAFT, 'all', 'lee@client.example', { timeout: '1h' });
      const replies = await Promise.all(
        [DANA, 'lee@client.example'].map(async (to) => (await mail.waitForMessage(to)).reply('Approved')),
      );
      await before.close();
      vi.useRealTimers();
      mailbox.deliver(replies[0]!, ago(70));
      mailbox.deliver(replies[1]!, ago(50));

      // A worker that hears nobody: only the catch-up reads the mailbox.
      const worker = await openRuntime({ config, listens: false });
      onTestFinished(() => worker.close());
      await worker.startWorkers();
      const reviews = worker.reviewsFor({});
      await expect.poll(() => reviews.get(late.id!)).toMatchObject({ status: 'reviewer-timeout' });
      await expect.poll(() => reviews.get(punctual.id!)).toMatchObject({ status: 'approved' });
      await mail.waitForMessage({ to: 'lee@client.example', text: 'This review has expired' });
    });
  });
});
