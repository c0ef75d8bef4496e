import { describe, expect, test } from 'vitest';
import { apply } from '../../src/index.ts';
import { DANA } from '../channels/email/mail-gate.ts';
import { dovecotForSuite } from '../support/dovecot.ts';
import { onBothStores, startGate } from '../support/gate.ts';
import { answerLink } from '../support/inbox.ts';
import { lacks } from '../support/programs.ts';
import { openEditor, submit, DRAFT, startSlack } from '../support/slack.ts';

describe.skipIf(lacks('dovecot'))('Slack and email in one review', () => {
  const dovecot = dovecotForSuite();

  onBothStores((freshStore) => {
    async function setUp() {
      const workspace = await startSlack();
      const mailbox = dovecot.mailbox();
      const gate = startGate({
        ...freshStore().config,
        ...workspace.config,
        smtpUrl: workspace.mail.url,
        mailFrom: 'reviews@acme.example',
        mailReplyTo: 'reviews@acme.example',
        imapUrl: mailbox.url,
        internalDomains: 'acme.example',
      });
      return { ...workspace, mailbox, gate };
    }

    test('two colleagues settle the text in Slack, and the client signs it off with a plain reply', async () => {
      const { gate, slack, mail, mailbox, ana, ben } = await setUp();
      const result = gate.humanGate(DRAFT, 'external', '#outreach-review', {
        context: 'Our margin is thin',
        quorum: 2,
        stages: [{ channel: DANA }],
      });
      const card = await slack.waitForMessage({ button: 'Approve' });
      await ana.reply(card, 'nit: this client always haggles');
      await card.waitFor({ text: 'always haggles' });
      const modal = await openEditor(ben, card);
      modal.fill('body', DRAFT.body.replace('40', '15'));
      await submit(modal, 'Approve');
      expect(modal.text).toContain('always haggles');
      await submit(modal);
      await card.waitFor({ text: '15% off' });
      expect(mail.messages()).toEqual([]);
      await ana.click(card, 'Approve');

      const sent = await mail.waitForMessage(DANA);
      expect(sent.text).toContain('15% off');
      expect(sent.text + sent.html).not.toMatch(/margin is thin|haggles|40%|Edited by/);
      mailbox.deliver(await sent.reply('Approved, thanks!\n\nSent from my iPhone'));

      const { approved, feedback, reviewers } = await result;
      expect(approved).toBe(true);
      expect(apply(DRAFT, feedback).body).toContain('15% off');
      expect(reviewers.map(({ name }) => name)).toEqual(['Ben Okafor', 'Ana Silva', DANA]);
      await card.waitFor({ button: false, text: /Approved with edits by .*dana@client\.example/ });
      await card.waitForReply({ from: 'human-gate', text: /Approved.*dana@client\.example/ });
    });

    test('a bounced address falls back to Slack', async () => {
      const { gate, slack, mail, mailbox, ana } = await setUp();
      const result = gate.humanGate(DRAFT, 'all', DANA, { fallback: '#escalations' });
      mailbox.deliver((await mail.waitForMessage(DANA)).bounce());

      await ana.click(await slack.waitForMessage({ channel: 'escalations', button: 'Approve' }), 'Approve');
      expect(await result).toMatchObject({ approved: true, reviewers: [{ channel: 'slack' }] });
    });

    test('when Slack cannot be reached, the reviewer edits through the link in a mail', async () => {
      const { gate, mail } = await setUp();
      const result = gate.humanGate(DRAFT, 'all', '#board-private', { fallback: DANA });
      const [link] = (await mail.waitForMessage(DANA)).links;

      await answerLink(link!, { choice: 'approve', edits: { subject: 'Our prices' } });
      expect(await result).toMatchObject({ approved: true, content: { ...DRAFT, subject: 'Our prices' } });
    });
  });
});
