import { describe, expect, test } from 'vitest';
import { apply } from '../../src/index.ts';
import { startCommand } from '../support/command.ts';
import { onBothStores, startGate } from '../support/gate.ts';
import { answerLink } from '../support/inbox.ts';
import { scratchFolder } from '../support/scratch.ts';
import {
  approveWithEdits,
  DRAFT,
  openEditor,
  reject,
  startSlack,
  startSlackGate,
  submit,
} from '../support/slack.ts';

const API_KEY = 'a-long-enough-secret-for-this-test';

onBothStores((freshStore) => {
  describe.each(['socket', 'http'] as const)('over %s', (mode) => {
    test('a person approves, edits and rejects, and each card closes with the outcome', async () => {
      const { slack, ask, ana, ben } = await startSlackGate(freshStore().config, { mode });

      const first = await ask(DRAFT, { requestedBy: 'outreach-agent', context: 'Sam asked for a quote.' });
      expect(first.card.buttons).toEqual(['Approve', 'Edit', 'Reject']);
      for (const words of ['Asked by outreach-agent', 'Decide by', 'Sam asked for a quote.', DRAFT.body]) {
        expect(first.card.text).toContain(words);
      }
      await ana.click(first.card, 'Approve');
      expect(await first.result()).toMatchObject({
        approved: true,
        reviewers: [{ id: ana.id, channel: 'slack' }],
      });
      await first.card.waitFor({ button: false, text: 'Approved by Ana Silva.' });

      const second = await ask();
      await approveWithEdits(ben, second.card, { body: DRAFT.body.replace('40', '15') });
      const { feedback } = await second.result();
      expect(feedback?.edits).toEqual([{ op: 'splice', path: '/body', at: 22, was: '40', now: '15' }]);
      expect(apply(DRAFT, feedback).body).toContain('15% off');
      await second.card.waitFor({ button: false, text: /Approved with edits by Ben Okafor[^]*40 → 15/ });

      const third = await ask();
      await reject(ana, third.card, 'Wrong price & wrong person');
      expect(await third.result()).toMatchObject({
        outcome: 'rejected',
        reason: 'Wrong price & wrong person',
      });
      await third.card.waitFor({
        button: false,
        text: /Rejected by Ana Silva[^]*Wrong price & wrong person/,
      });

      const fourth = await ask();
      await ben.reply(fourth.card, 'lgtm');
      expect((await fourth.result()).approved).toBe(true);
      expect(slack.violations()).toEqual([]);
    });

    test('after kill -9 with 20 pending, old cards and missed replies work and nothing is posted again', async () => {
      const { slack, env, ana } = await startSlack({ mode });
      const launch = {
        cwd: scratchFolder(),
        env: { ...env, ...freshStore().env, HUMAN_GATE_API_KEYS: `agent:${API_KEY}` },
      };
      const first = startCommand(['serve'], launch);
      await first.printed(/Slack: .*Signed in to[^]*is ready/);
      const client = startGate({ url: `http://127.0.0.1:${env.HUMAN_GATE_PORT}`, apiKey: API_KEY });
      const open = async (index: number) =>
        (await client.open(`Draft ${index}`, 'all', '#outreach-review')).id!;
      const ids = await Promise.all(Array.from({ length: 19 }, (_none, index) => open(index)));
      await expect.poll(() => slack.messages({ button: 'Approve' }).length).toBe(19);
      // The last card is in Slack, and the process dies before it hears so.
      const unanswered = slack.faults.hold('chat.postMessage', { afterActing: true });
      ids.push(await open(19));
      await unanswered.reached;
      await first.stop('SIGKILL');
      unanswered.release();

      const cards = slack.messages({ button: 'Approve' });
      slack.faults.dropEvents(2);
      for (const card of [cards[0]!, cards[19]!]) await ana.reply(card, 'approve');
      await startCommand(['serve'], launch).printed(/is ready/);
      for (const card of cards.slice(1, 19)) await ana.click(card, 'Approve');

      for (const id of ids) expect((await client.wait(id)).approved).toBe(true);
      for (const card of cards) await card.waitFor({ button: false, text: 'Approved by Ana Silva' });
      expect(slack.messages({ from: 'human-gate' })).toHaveLength(20);
    });
  });

  test('a click that arrives at another process resolves only its own review', async () => {
    const { slack, env, ana } = await startSlack();
    const launch = { cwd: scratchFolder(), env: { ...env, ...freshStore().env } };
    const agent = (input: string) =>
      startCommand(['ask', '-', '--level', 'all', '--channel', '#outreach-review'], { ...launch, input });
    const first = agent('Draft A');
    const cardA = await slack.waitForMessage({ text: 'Draft A' });
    const second = agent('Draft B');
    const cardB = await slack.waitForMessage({ text: 'Draft B' });
    await slack.waitForSockets(2);

    await ana.click(cardB, 'Approve', { socket: 0 });
    expect(await second.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('Draft B') });
    expect(cardB.buttons).toEqual([]);
    await reject(ana, cardA, 'Not this one');
    expect((await first.exited).code).toBe(2);
    expect(cardA.text).toContain('Rejected by Ana Silva');
  });

  test('when Slack is down, the review goes out by email', async () => {
    const { slack, mail, config, env } = await startSlack();
    const gate = startGate({
      ...config,
      ...freshStore().config,
      smtpUrl: env.SMTP_URL,
      mailFrom: env.MAIL_FROM,
      deliveryWindow: 500,
    });
    slack.faults.outage(503);
    const result = gate.humanGate(DRAFT, 'all', '#outreach-review', { fallback: 'ana@acme.example' });
    await answerLink((await mail.waitForMessage('ana@acme.example')).links[0]!, { choice: 'approve' });
    expect((await result).reviewers).toMatchObject([{ channel: 'email' }]);
  });

  test("a client's edit and sign-off by email come back to the Slack thread", async () => {
    const { slack, mail, config, env, ana } = await startSlack();
    const gate = startGate({
      ...config,
      ...freshStore().config,
      smtpUrl: env.SMTP_URL,
      mailFrom: env.MAIL_FROM,
    });
    const result = gate.humanGate(DRAFT, 'all', '#outreach-review', {
      stages: [{ channel: 'kim@client.example' }],
    });
    const card = await slack.waitForMessage({ button: 'Approve', text: 'Sign-off 1 of 2' });
    await ana.click(card, 'Approve');
    await card.waitFor({ button: false, text: 'Signed off by Ana Silva. Waiting for sign-off 2 of 2.' });

    const [link] = (await mail.waitForMessage('kim@client.example')).links;
    await answerLink(link!, { choice: 'approve', edits: { subject: 'Offer' } });
    expect((await result).content.subject).toBe('Offer');
    await card.waitForReply({
      text: /Approved with edits[^]*Changed after your sign-off[^]*Pricing → Offer/,
    });
  });

  test('a blocker is carried through three rounds in one thread until it is resolved', async () => {
    const { slack, ask, ana, ben } = await startSlackGate(freshStore().config);
    const first = await ask();
    await ana.reply(first.card, 'blocker: no source for 40%');
    expect((await first.result()).outcome).toBe('changes-requested');

    const second = await ask({ ...DRAFT, subject: 'Our offer' }, { revises: first.id });
    expect(second.card.threadTs).toBe(first.card.ts);
    expect(second.card.text).toMatch(/Round 2 of 5[^]*Pricing → Our offer[^]*c1 blocker: no source for 40%/);
    await ben.click(second.card, 'Approve');
    await ben.waitForEphemeral({ text: 'Resolve or waive c1 first' });
    const repeating = await openEditor(ana, second.card);
    await repeating.select(/^c1/, 'Still stands');
    await submit(repeating, 'Request changes');
    expect((await second.result()).comments).toMatchObject([{ severity: 'blocker' }]);

    const third = await ask({ ...DRAFT, body: 'We can offer 15% off.' }, { revises: second.id });
    expect(third.card.threadTs).toBe(first.card.ts);
    const resolving = await openEditor(ben, third.card);
    await resolving.select(/^c1/, 'Waive it');
    expect(await submit(resolving, 'Approve')).toContain('Say why it is waived.');
    await resolving.select(/^c1/, 'Resolved');
    await submit(resolving, 'Approve');
    expect((await third.result()).approved).toBe(true);
    await third.card.waitFor({ button: false, text: 'resolved by Ben Okafor' });
    expect(slack.violations()).toEqual([]);
  });

  test('past the round cap the escalation channel is told, with nothing to press', async () => {
    const { slack, gate, ask, ana } = await startSlackGate(freshStore().config);
    const { id, card, result } = await ask(DRAFT, {
      maxRounds: 1,
      escalate: { after: '1h', to: '#escalations' },
    });
    await ana.reply(card, 'major: too generous');
    await result();
    expect((await gate.humanGate('Again', 'all', '#outreach-review', { revises: id })).outcome).toBe(
      'escalated',
    );
    const notice = await slack.waitForMessage({ channel: 'escalations' });
    expect(notice.text).toMatch(/the limit of 1 round is used up[^]*too generous/);
    expect(notice.buttons).toEqual([]);
  });
});
