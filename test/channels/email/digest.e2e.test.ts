import { expect, onTestFinished, test, vi } from 'vitest';
import { personAt } from '../../../src/channels/email/addressee.ts';
import { deskChannel } from '../../support/gate.ts';
import { answerLink } from '../../support/inbox.ts';
import { startCampaignGate } from './campaign-gate.ts';
import { DANA, startMailSandbox } from './mail-gate.ts';

const LEE = 'lee@client.example';

function clock() {
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  return (minutes: number) => vi.setSystemTime(Date.now() + minutes * 60_000);
}

test('each reviewer gets one mail for each campaign, and an outsider is not told its name', async () => {
  const { deliver, mail } = await startCampaignGate();
  await deliver(['Sam', 'Kim', 'Ola'], { context: 'Margin is thin' });
  await deliver(['Ben', 'Eva'], { campaign: 'hard sell' });
  await deliver(['Ian', 'Joy'], { campaign: 'hard sell' }, 'ana@acme.example');

  expect(mail.messages().map(({ envelope }) => envelope.to)).toEqual([[DANA], [DANA], ['ana@acme.example']]);
  expect(new Set(mail.messages().map(({ links }) => links[0])).size).toBe(3);
  for (const { subject, text } of mail.messages(DANA))
    expect(subject + text).not.toMatch(/hard sell|Margin|40%/);
  expect(mail.messages().at(-1)?.subject).toBe('Drafts to review: hard sell');
});

test('drafts that colleagues pass on one by one over an hour make one mail', async () => {
  const later = clock();
  const colleagues = deskChannel();
  const { open, delivered, mail, walk } = await startCampaignGate({ channels: [colleagues.channel] });
  for (const name of ['Sam', 'Kim', 'Ola', 'Ben', 'Eva']) {
    const id = await open(name, { stages: [{ channel: DANA }] }, 'desk:sales');
    await colleagues.answer(await colleagues.next(), 'Ana', { verdict: 'approve' });
    await delivered(id, 1);
    // The draft that set the mail off is not the only one that it stands for.
    if (name === 'Ola') await (await walk()).press('Approve');
    later(15);
  }
  expect(mail.messages()).toHaveLength(1);
});

test('after the list was emptied a new draft is on the page at once, and is mailed after half an hour', async () => {
  const later = clock();
  const { deliver, open, delivered, mail, walk, statuses } = await startCampaignGate();
  await deliver(['Sam']);
  const done = await (await walk()).press('Approve');
  const quick = await open('Kim');
  await (await done.follow('Look again')).press('Approve');
  const slow = [await open('Ola'), await open('Ben')];
  await deliver(['Ian'], {}, LEE);
  expect(await statuses([quick])).toEqual(['approved']);
  expect(mail.messages(DANA)).toHaveLength(1);

  later(31);
  await mail.waitForMessage({ to: DANA, text: 'More drafts wait' });
  later(1);
  for (const id of slow) await delivered(id);
  expect(mail.messages(DANA)).toHaveLength(2);
});

test('a draft left unanswered hides neither an urgent one nor the next day’s batch', async () => {
  const later = clock();
  const { deliver, mail } = await startCampaignGate();
  await deliver(['Sam'], { timeout: '7d' });
  later(24 * 60);
  await deliver(['Kim', 'Ola'], { timeout: '7d' });
  expect(mail.messages()).toHaveLength(2);
  await deliver(['Ben', 'Eva'], { timeout: '2h' });
  expect(mail.messages()).toHaveLength(3);
});

test('a reviewer whose approvals edits have voided is told in one mail, and finds the drafts on their list', async () => {
  const later = clock();
  const { deliver, delivered, mail, walk, runtime } = await startCampaignGate();
  const { desk } = runtime;
  const ids = await deliver(['Sam', 'Kim'], { approvers: [DANA, LEE, 'max@client.example'], quorum: 3 });
  async function approveAll(delivery: number, edits = {}) {
    for (const id of ids) {
      await delivered(id, delivery);
      const view = (await desk.view({ id, delivery }))!;
      const content = { ...(view.content as object), ...edits };
      const person = personAt(view.address);
      await desk.submit(view, { id: view.address, person, seen: view.seen, verdict: 'approve', content });
    }
  }
  await approveAll(0);
  later(31);
  await approveAll(1, { subject: 'New prices' });

  await mail.waitForMessage({ to: DANA, text: 'More drafts wait' });
  await expect.poll(() => desk.records.list('mail:notice:')).toHaveLength(2);
  expect(mail.messages({ text: 'Your approval does not count' })).toMatchObject([
    { envelope: { to: [DANA] } },
  ]);
  expect((await walk()).text).toContain('New prices');
});

test('a reply to a digest decides nothing, and is answered once with the link', async () => {
  const { deliver, mail, pipe, statuses } = await startCampaignGate({ publicUrl: 'http://127.0.0.1:1' });
  const ids = await deliver(['Sam', 'Kim']);
  const digest = await mail.waitForMessage(DANA);
  const reply = await digest.reply('Approved');
  expect([await pipe(reply), await pipe(reply)]).toMatchObject([
    { outcome: 'undecided' },
    { outcome: 'duplicate' },
  ]);
  await pipe(await digest.reply('Approved', { automatic: true }));
  await pipe(await digest.reply('Approved', { from: LEE }));

  expect(mail.messages(LEE)).toMatchObject([{ text: expect.stringContaining('did not count'), links: [] }]);
  const [, answer, ...others] = mail.messages(DANA);
  expect(answer).toMatchObject({ text: expect.stringContaining('decided nothing'), links: digest.links });
  expect(others).toEqual([]);
  await pipe(await answer!.reply('Reject: all of them'));
  expect(await statuses(ids)).toEqual(['pending', 'pending']);
});

test("a no in reply to a digest holds a colleague's approval of each draft", async () => {
  const { deliver, delivered, runtime, mail, pipe } = await startCampaignGate({
    publicUrl: 'http://127.0.0.1:1',
  });
  const ids = await deliver(['Sam', 'Kim'], { approvers: [DANA, LEE] });
  const { desk } = runtime;
  await pipe(await (await mail.waitForMessage(DANA)).reply('Stop, these prices are wrong'));
  for (const id of ids) {
    await delivered(id, 1);
    const view = (await desk.view({ id, delivery: 1 }))!;
    const approval = { id: 'yes', person: personAt(LEE), seen: view.seen, verdict: 'approve', confirms: [] };
    expect(await desk.submit(view, approval as never)).toMatchObject({ view: { status: 'pending' } });
    expect((await desk.view({ id, delivery: 0 }))?.comments).toMatchObject([
      { text: 'Stop, these prices are wrong' },
    ]);
  }
});

test('a bounce fails every copy that the mail stood for, and those that follow it', async () => {
  const { deliver, open, delivered, mail, pipe, statuses } = await startCampaignGate();
  const [other] = await deliver(['Ian'], { campaign: 'autumn' });
  const [alone] = await deliver(['Sam']);
  const covered = await deliver(['Kim', 'Ola'], { fallback: LEE });
  expect(await pipe(mail.messages(DANA)[1]!.bounce())).toMatchObject({ outcome: 'bounced' });

  for (const id of [...covered, await open('Ben', { fallback: LEE })]) await delivered(id, 1);
  await expect.poll(() => statuses([alone!, other!])).toEqual(['channel-unreachable', 'pending']);
  expect([mail.messages(DANA).length, mail.messages(LEE).length]).toEqual([2, 1]);
});

test('a refused address fails the whole batch, and an outage only delays its one mail', async () => {
  const { open, delivered, mail, statuses, gate } = await startCampaignGate();
  mail.faults.refuseRecipient(LEE, { times: 1 });
  const refused = await Promise.all(['Sam', 'Kim', 'Ola'].map((name) => open(name, {}, LEE)));
  await expect.poll(() => statuses(refused)).toEqual(refused.map(() => 'channel-unreachable'));

  const end = mail.faults.outage();
  const delayed = await Promise.all(['Sam', 'Kim', 'Ola'].map((name) => open(name)));
  await expect.poll(async () => (await gate.get(delayed[2]!)).attempts).toHaveLength(1);
  end();
  for (const id of delayed) await delivered(id);
  expect(mail.messages()).toHaveLength(1);
});

test('a batch gets one reminder, with the number that is left, and no mail for any outcome', async () => {
  const later = clock();
  const { deliver, mail, walk, gate, runtime } = await startCampaignGate();
  const ids = await deliver(['Sam', 'Kim', 'Ola', 'Ben'], { remindAfter: '1h', timeout: '3h' });
  await (await walk()).press('Approve');
  await gate.withdraw(ids[1]!);
  later(61);
  const reminder = await mail.waitForMessage({ text: '2 drafts still wait' });
  expect(reminder.headers['in-reply-to']).toBe(mail.messages()[0]!.messageId);

  const copies = async () =>
    (await Promise.all(ids.map((id) => runtime.core.store.read(id)))).map((state) => state!);
  await expect
    .poll(async () => (await copies()).filter(({ deliveries }) => deliveries[0]!.reminded))
    .toHaveLength(2);
  later(180);
  await expect
    .poll(async () =>
      (await copies()).every(
        ({ status, deliveries, revision }) =>
          status !== 'pending' && deliveries[0]!.shown?.revision === revision,
      ),
    )
    .toBe(true);
  expect(mail.messages()).toHaveLength(2);
});

test('with no link that would open, each draft is mailed whole and a reply decides it', async () => {
  const otherProgram = await startMailSandbox();
  const port = Number(new URL(otherProgram.url).port);
  const { deliver, mail, pipe, statuses } = await startCampaignGate({ port });
  const ids = await deliver(['Sam', 'Kim']);
  expect(mail.messages().flatMap(({ links }) => links)).toEqual([]);
  await pipe(await (await mail.waitForMessage({ text: 'Hi Kim' })).reply('Approved'));
  expect(await statuses(ids)).toEqual(['pending', 'approved']);
});

test('a single mail shows an HTML draft as text with its link targets and as source, never as markup', async () => {
  const { deliver, mail, gate } = await startCampaignGate();
  const html =
    '<p>See <a href="https://shop.example/offer">our offer</a></p><img src="https://shop.example/a.png" alt="Logo">';
  const attachments = [
    { filename: 'offer.pdf', contentType: 'application/pdf', content: Buffer.from([37, 0, 255]) },
  ];
  const [id] = await deliver([{ subject: 'Offer', text: 'See our offer', html, attachments }], {
    campaign: undefined,
  });
  const sent = await mail.waitForMessage(DANA);
  expect(sent.text).toMatch(/html:\n\| See our offer.*https:\/\/shop\.example\/offer/);
  expect(sent.text).toContain(`html source:\n| ${html}`);
  expect(sent.html).not.toMatch(/<img|href="https:\/\/shop/);
  expect(sent.attachments[0]?.content).toEqual(attachments[0]!.content);

  const warned = await answerLink(sent.links[0]!, { choice: 'approve', edits: { text: 'See the offer' } });
  expect([warned.status, (await gate.get(id!)).status]).toEqual([422, 'pending']);
  expect(warned.text).toContain('“text” was edited and “html” was not');
});

test('a client’s reply to a digest, and its bounce, each reach a colleague’s mailbox once for the whole batch', async () => {
  const ana = 'ana@acme.example';
  const { deliver, delivered, mail, pipe, runtime } = await startCampaignGate();
  const { desk } = runtime;
  const ids = await deliver(['Sam', 'Kim', 'Ola'], { stages: [{ channel: DANA }] }, ana);
  for (const id of ids) {
    const view = (await desk.view({ id, delivery: 0 }))!;
    await desk.submit(view, { id, person: personAt(ana), seen: view.seen, verdict: 'approve' });
    await delivered(id, 1);
  }
  const digest = await mail.waitForMessage(DANA);
  await pipe(await digest.reply('Are these with VAT?'));
  await expect.poll(() => desk.records.list('mail:notice:')).toHaveLength(3);
  await pipe(digest.bounce());
  await expect.poll(() => desk.records.list('mail:notice:')).toHaveLength(6);
  for (const text of ['Are these with VAT?', 'did not reach'])
    expect(mail.messages({ to: ana, text })).toHaveLength(1);
});
