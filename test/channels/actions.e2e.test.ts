import { expect, test } from 'vitest';
import { letters, openQueue, startCampaignGate } from '../support/slack-campaign.ts';
import { DRAFT, startSlackGate } from '../support/slack.ts';
import { DANA, startMailGate } from './email/mail-gate.ts';

const BOT = { from: 'human-gate' };

test.each([
  [DRAFT, 'Sent.'],
  [{ order: 'A-17', refund: 40 }, 'Done.'],
])('the card of %j says %j, and notifies nobody', async (content, word) => {
  const { gate, ask, ana } = await startSlackGate();
  const { id, card, result } = await ask(content);
  await ana.click(card, 'Approve');
  await gate.claim(id, (await result()).content);
  await gate.report(id, { status: 'not-started', detail: '451 Try later' });
  await card.waitFor({ text: /Not \w+ yet.*451 Try later/ });
  await gate.claim(id, content);
  await gate.report(id, { status: 'done' });
  await card.waitFor({ text: word });
  await gate.close();
  expect([card.text.includes('451'), card.replies]).toEqual([false, []]);
});

test('a failure mentions the approver once, and its detail mentions nobody', async () => {
  const { gate, ask, ana, slack } = await startSlackGate();
  const { id, card, result } = await ask();
  await ana.click(card, 'Approve');
  await gate.claim(id, (await result()).content);
  slack.faults.loseReply('chat.postMessage');
  await gate.report(id, { status: 'failed', detail: '550 No such user <!channel>\n✅ Sent.' });
  await card.waitFor({ text: /Sending failed\..* “550 No such user <!channel> ✅ Sent\.”/ });
  await card.waitForReply({ ...BOT, text: '550 No such user' });
  await gate.close();
  expect(card.replies.map(({ pings }) => pings)).toEqual([[ana.id]]);
});

test("a campaign's message counts the results, and a few notices stand for all failures", async () => {
  const { gate, openCampaign, press, ana } = await startCampaignGate();
  const { ids, parent: summary } = await openCampaign(letters(8));
  await press(await openQueue(ana, summary, 'Review as a list'));
  for (const [number, id] of ids.entries()) {
    await gate.claim(id, (await gate.wait(id)).content);
    await gate.report(id, { status: number < 2 ? 'done' : 'failed' });
  }
  await summary.waitFor({ text: 'Of those approved: 2 sent, 6 failed' });
  await gate.close();
  expect(summary.replies.filter(({ text }) => text.includes('Sending failed'))).toHaveLength(4);
});

test.each([
  ['ana@acme.example', true],
  [DANA, false],
])('a failure is mailed to the approver %s, with its detail: %s', async (address, hasDetail) => {
  const { gate, mail, runtime } = await startMailGate();
  const { id } = await gate.open(DRAFT, 'all', address);
  const [link = ''] = (await mail.waitForMessage(address)).links;
  const { view, person } = (await runtime.desk.follow(link.split('/').at(-1)!))!;
  await runtime.desk.submit(view, { id: 'yes', person, seen: view.seen, verdict: 'approve' });
  await gate.claim(id, DRAFT);
  await gate.report(id, { status: 'failed', detail: '550 No such user' });

  const { text } = await mail.waitForMessage({ to: address, text: 'Sending failed' });
  const page = await (await fetch(link)).text();
  expect(page).toContain('Sending failed');
  expect([text, page].map((shown) => shown.includes('550 No such user'))).toEqual([hasDetail, hasDetail]);
});
