import { expect, test } from 'vitest';
import { DRAFT, openEditor, startSlackGate, submit } from '../../support/slack.ts';

test.each(['no, wrong price', 'stop', 'Is that the 2025 price list?'])(
  '“%s” holds a colleague’s approval until they have confirmed it',
  async (text) => {
    const { ask, ana, ben } = await startSlackGate();
    const { card, result, status } = await ask();
    await (await ana.reply(card, text)).waitForReaction('memo');
    await card.waitFor({ text });
    await ben.reply(card, 'lgtm!');
    const question = await ben.waitForEphemeral({ text, button: 'Approve anyway' });
    await ben.click(card, 'Approve');
    expect(await status()).toBe('pending');

    await ben.click(question, 'Approve anyway');
    expect(await result()).toMatchObject({ approved: true, comments: [{ text }] });
    await question.waitFor({ text: 'Your answer counted', button: false });
  },
);

test('“Approve anyway” confirms only what it showed, and a long remark is shown whole', async () => {
  const { slack, ask, ana, ben, chloe } = await startSlackGate();
  const { card, result } = await ask();
  const long = `${'The price list is out of date. '.repeat(400)}So ask Finance.`;
  await (await ana.reply(card, long)).waitForReaction('memo');
  await ben.click(card, 'Approve');
  const first = await ben.waitForEphemeral({ text: 'So ask Finance.', button: 'Approve anyway' });
  expect(ben.ephemerals({ button: 'Approve anyway' })).toHaveLength(1);

  slack.faults.dropEvents();
  await chloe.reply(card, 'Sam has left that firm');
  await ben.click(first, 'Approve anyway');
  await ben.click(
    await ben.waitForEphemeral({ text: 'Sam has left', button: 'Approve anyway' }),
    'Approve anyway',
  );
  expect((await result()).approved).toBe(true);
  expect(card.replies.filter(({ from }) => from === 'human-gate')).toEqual([]);
});

test('“ok” and “nope” are asked about every time, and a double tap counts once', async () => {
  const { ask, ana, ben } = await startSlackGate();
  const { card, result, status } = await ask(DRAFT, { quorum: 2 });
  for (const text of ['ok', 'ok']) await ana.reply(card, text);
  await expect.poll(() => ana.ephemerals({ button: 'Approve' })).toHaveLength(2);
  const question = ana.ephemerals()[0]!.snapshot();
  await Promise.all([ana.click(question, 'Approve'), ana.click(question, 'Approve')]);
  await card.waitFor({ text: '1 of 2 approvals' });
  expect(await status()).toBe('pending');

  await ben.reply(card, 'nope');
  await ben.click(await ben.waitForEphemeral({ button: 'Reject' }), 'Reject');
  expect(await result()).toMatchObject({ outcome: 'rejected', reason: 'nope', comments: [{ text: 'nope' }] });
});

test('a question’s buttons do not approve a text that was edited since', async () => {
  const { ask, ana, ben } = await startSlackGate();
  const { card, status } = await ask();
  await ana.react(card, '✅');
  const question = await ana.waitForEphemeral({ button: 'Approve' });
  const form = await openEditor(ben, card);
  form.fill('subject', 'Our offer');
  expect(await submit(form, 'Decide later')).toBe('');
  await ana.click(question, 'Approve');
  await ana.waitForEphemeral({ text: 'The text has changed' });
  expect(await status()).toBe('pending');
});

test('a 👎 is kept and asked about, also when its event is lost; other reactions are left alone', async () => {
  const { slack, ask, ana, ben, chloe, dev } = await startSlackGate();
  const { card } = await ask();
  await ask();
  await dev.react(card, 'tada');
  await slack.person('gus').react(card, '👍');
  await slack.person('gus').waitForEphemeral({ text: 'Guests', button: false });
  await ana.react(card, '-1::skin-tone-3');
  await ana.waitForEphemeral({ text: 'kept as a remark', button: 'Reject' });
  slack.faults.dropEvents();
  await chloe.react(card, '❌');

  await ben.click(card, 'Approve');
  const { text } = await ben.waitForEphemeral({ button: 'Approve anyway' });
  expect(text.match(/Reacted with \S+/g)).toEqual(['Reacted with 👎', 'Reacted with ❌']);
  await chloe.waitForEphemeral({ button: 'Reject' });
  expect([ana.ephemerals().length, dev.ephemerals().length]).toEqual([1, 0]);
});

test('an app without the reaction scopes answers in words, and still finds a 👎', async () => {
  const { ask, ana, ben } = await startSlackGate(
    {},
    { withoutScopes: ['reactions:read', 'reactions:write'] },
  );
  const { card } = await ask();
  await ana.reply(card, 'Is that the 2025 price list?');
  await ana.waitForEphemeral({ text: 'kept as a remark' });
  await ana.react(card, '👎');
  await ben.click(card, 'Approve');
  await ben.waitForEphemeral({ text: 'Reacted with 👎', button: 'Approve anyway' });
});

test('edits of a reply are kept once each, as is a reply that also goes to the channel', async () => {
  const { ask, ana, ben } = await startSlackGate();
  const { card, result } = await ask();
  const reply = await ana.reply(card, 'thanks');
  await ana.edit(reply, 'The price is last year’s');
  await card.waitFor({ text: 'last year’s' });
  await ana.edit(reply, 'reject: the price is wrong');
  await ana.waitForEphemeral({ text: 'Editing a reply does not decide', button: 'Reject' });
  await (await ana.reply(card, 'Who wrote this', { broadcast: true })).waitForReaction('memo');
  await ben.click(card, 'Approve');
  await ben.click(await ben.waitForEphemeral({ button: 'Approve anyway' }), 'Approve anyway');
  expect((await result()).comments.map(({ text }) => text)).toEqual([
    'The price is last year’s',
    'reject: the price is wrong',
    'Who wrote this',
  ]);
});

test('the Edit form shows a remark whose event was lost, and takes one more press', async () => {
  const { slack, ask, ana, ben } = await startSlackGate();
  const { card, result, status } = await ask();
  await ask();
  const form = await openEditor(ben, card);
  form.fill('subject', 'Our offer');
  slack.faults.dropEvents();
  await ana.reply(card, 'Sam has left that firm');
  await submit(form, 'Approve');
  await form.waitFor({ text: 'Sam has left that firm' });
  expect(await status()).toBe('pending');
  await submit(form);
  expect((await result()).content.subject).toBe('Our offer');
});

test('a blocker without words stops the Edit form', async () => {
  const { ask, ben } = await startSlackGate();
  const { card, status } = await ask();
  const form = await openEditor(ben, card);
  await form.select('Severity 1', 'Blocker');
  expect(await submit(form, 'Approve')).toMatch(/comment/i);
  expect(await status()).toBe('pending');
});

test('an override keeps its reason while a remark is confirmed', async () => {
  const { ask, ana, ben } = await startSlackGate();
  const { card, result } = await ask(DRAFT, {
    findings: [{ severity: 'block', code: 'claim', detail: 'No source.' }],
  });
  await (await ana.reply(card, 'Sam has left that firm')).waitForReaction('memo');
  await ben.reply(card, 'approve');
  const question = await ben.waitForEphemeral({ text: 'give a reason' });
  const form = await (await ben.openModal(question, 'Approve…')).waitFor({ field: 'Reason' });
  form.fill('Reason', 'The source is in the deck');
  await form.submit();
  await form.waitFor({ text: 'Sam has left that firm', button: 'Approve anyway' });
  await ben.click(form, 'Approve anyway');
  expect(await result()).toMatchObject({ approved: true, reason: 'The source is in the deck' });
  await form.waitFor({ text: 'Your answer counted' });
});

test('App Home shows the newest remark', async () => {
  const { ask, ana, ben } = await startSlackGate();
  const { card } = await ask();
  await (await ana.reply(card, 'Sam has left that firm')).waitForReaction('memo');
  expect((await ben.openHome()).text).toMatch(/Ana.*Sam has left that firm/);
});

test('any direct message but thanks that misses the card’s thread is answered', async () => {
  const { ask, ana } = await startSlackGate();
  await ask(DRAFT, {}, ana.id);
  await ana.sendDirectMessage('that price is last year’s');
  await ana.waitForEphemeral({ text: "reply in the card's thread" });
});
