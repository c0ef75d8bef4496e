import { once } from 'node:events';
import { expect, test } from 'vitest';
import { input, modal, openSandbox, outcome, plain, withCard } from './setup.ts';

test('a fault on a method that does not exist gets a warning', async () => {
  const { slack } = await openSandbox();
  const warned = once(process, 'warning');
  slack.faults.fail('chat.postmessage', 503);
  expect((await warned)[0].message).toContain('"chat.postmessage" is not one of');
});

test('a fault whose count is left undefined happens once', async () => {
  const { slack, client } = await openSandbox();
  slack.faults.fail('auth.test', 503, { times: undefined } as any);

  expect([await outcome(client.auth.test()), await outcome(client.auth.test())]).toEqual([503, 'ok']);
});

test('a clock set to Infinity never runs out', async () => {
  const { app, card, ana, slack } = await withCard({ waitMs: Infinity, timing: { ackMs: Infinity } });
  app.action('approve', async ({ ack, respond }) => {
    for (const text of ['One', 'Two', 'Done']) await respond(text);
    await ack();
  });

  await Promise.all([card.waitFor({ text: 'Done' }), ana.click(card, 'Approve')]);

  expect(slack.violations()).toEqual([]);
});

test('plain text can be made to link and notify', async () => {
  const { slack, client, channel } = await openSandbox();
  const blocks = [{ type: 'section', text: plain('*Hi* <!here> https://client.example/a') }];
  await client.chat.postMessage({ channel, text: 'a', blocks });
  const card = await slack.waitForMessage();
  expect(card).toMatchObject({ links: [], pings: [] });

  slack.quirks.plainTextLive = true;

  expect(card).toMatchObject({
    text: '*Hi* @here https://client.example/a',
    links: ['https://client.example/a'],
    pings: ['@here'],
  });
});

test('a link preview can be made to change a message that nobody edited', async () => {
  const { app, card, ana } = await withCard({ quirks: { unfurlEvents: true } });
  const events: any[] = [];
  app.event('message', async ({ event }) => void events.push(event));

  await ana.reply(card, 'no link');
  const reply = await ana.reply(card, 'see https://client.example/a');

  await expect
    .poll(() => events.map(({ subtype }) => subtype))
    .toEqual([undefined, undefined, 'message_changed']);
  expect(events[2].message).toMatchObject({ ts: reply.ts, text: events[2].previous_message.text });
  expect(events[2].message.edited).toBeUndefined();
});

test('a box without a maximum can be made to send more than 3000 characters', async () => {
  const { app, card, ana, opens, slack } = await withCard();
  opens(modal('Edit', [input('Body')]));
  app.view('form', ({ ack }) => ack());
  const form = await ana.openModal(card, 'Edit');
  form.fill('Body', 'x'.repeat(3001));
  expect((await form.submit()).errors).toHaveProperty('Body');

  slack.quirks.typedTextCapped = false;

  expect((await form.submit()).errors).toEqual({});
});
