import { describe, expect, onTestFinished, test } from 'vitest';
import { openRuntime } from '../../../src/app/runtime.ts';
// Loaded beforehand: on a busy machine, loading them can outlast the time for which an approval waits for a read.
import '../../../src/bot/email/check.ts';
import '../../../src/bot/email/mailbox-reader.ts';
import { DRAFT, startMailSandbox } from '../../channels/email/mail-gate.ts';
import { dovecotForSuite } from '../../support/dovecot.ts';
import { startGate } from '../../support/gate.ts';
import { lacks } from '../../support/programs.ts';
import { scratchFolder } from '../../support/scratch.ts';

const [ANA, BEN] = ['ana@acme.example', 'ben@acme.example'];

describe.skipIf(lacks('dovecot'))('replies that nobody has read yet', () => {
  const dovecot = dovecotForSuite();

  /** A review that is out to Ana and Ben, while no process follows the mailbox. */
  async function setUp() {
    const { mail, mailConfig } = await startMailSandbox();
    const mailbox = dovecot.mailbox();
    const config = { dataDir: scratchFolder(), ...mailConfig, imapUrl: mailbox.url };
    const opener = startGate(config);
    const id = (await opener.open(DRAFT, 'all', ANA, { approvers: [ANA, BEN] })).id!;
    const [toAna, toBen] = [await mail.waitForMessage(ANA), await mail.waitForMessage(BEN)];
    const runtime = await openRuntime({ config, listens: false });
    onTestFinished(() => runtime.close());
    for (const delivery of [0, 1])
      await expect.poll(async () => (await runtime.desk.view({ id, delivery }))?.receipt).toBeDefined();
    await opener.close();

    async function approveOnPage() {
      const { view, person } = (await runtime.desk.follow(toAna.links[0]!.split('/r/')[1]!))!;
      return runtime.desk.submit(view, {
        id: 'click',
        person,
        seen: view.seen,
        verdict: 'approve',
        confirms: [],
      });
    }
    return { mail, mailbox, config, id, toAna, toBen, runtime, approveOnPage };
  }

  test('a rejection beats a click, in a process that does not follow the mailbox', async () => {
    const { mail, mailbox, toBen, approveOnPage } = await setUp();
    mailbox.deliver(await toBen.reply('Reject: wrong price'));
    expect(await approveOnPage()).toMatchObject({ accepted: false, view: { status: 'rejected' } });
    await mail.waitForMessage({ to: BEN, text: 'Your rejection counted' });
  });

  test('a remark holds a click, and an approval is left for the mailbox’s reader', async () => {
    const { mailbox, toBen, approveOnPage } = await setUp();
    mailbox.deliver(await toBen.reply('Approved'));
    mailbox.deliver(await toBen.reply('hang on, is that the price?'));
    const { refusal, view } = await approveOnPage();
    expect([refusal?.code, view?.approvals]).toEqual(['remark-unconfirmed', []]);
  });

  test('a later no beats the approval that the reader is submitting, and is answered once', async () => {
    const { mail, mailbox, config, id, toAna, toBen } = await setUp();
    mailbox.deliver(await toAna.reply('Approved'));
    mailbox.deliver(await toBen.reply('Reject: wrong price'));
    expect(await startGate(config).wait(id)).toMatchObject({ outcome: 'rejected' });
    await expect.poll(mailbox.flags).toEqual(['S', 'S']);
    await mail.waitForMessage({ to: ANA, text: 'Your reply decided nothing' });
    await mail.waitForMessage({ to: BEN, text: 'Your rejection counted' });
    expect(mail.messages(BEN)).toHaveLength(2);
  });

  test('someone’s own second thought holds their approval', async () => {
    const { mail, mailbox, config, id, toAna } = await setUp();
    mailbox.deliver(await toAna.reply('Approved'), new Date(Date.now() - 5000));
    mailbox.deliver(await toAna.reply('hang on, is that the price?'));
    const result = startGate(config).wait(id);
    const answer = await mail.waitForMessage({ to: ANA, text: 'Not approved yet' });
    mailbox.deliver(await answer.replyByLink('Approve anyway'));
    expect(await result).toMatchObject({ approved: true });
  });

  test('while IMAP is down an approval is held, and the no that was waiting then wins', async () => {
    const { mailbox, id, toBen, runtime, approveOnPage } = await setUp();
    mailbox.deliver(await toBen.reply('Reject: wrong price'));
    await dovecot.kill();
    const answer = await approveOnPage();
    await dovecot.restart();
    expect(answer).toMatchObject({ pending: expect.any(String), view: { status: 'pending' } });
    await runtime.startWorkers();
    await expect.poll(() => runtime.reviewsFor({}).get(id)).toMatchObject({ status: 'rejected' });
  });
});
