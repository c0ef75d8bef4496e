import { expect, test } from 'vitest';
import { input, modal, openSandbox, option, withCard } from './setup.ts';

async function withMessage() {
  const sandbox = await openSandbox();
  return { ...sandbox, message: await sandbox.ana.say('legal-private', 'Hi') };
}

test('a deactivated person can no longer write, edit or delete', async () => {
  const { slack, ana, message } = await withMessage();
  slack.user('ana').deleted = true;

  await expect(ana.reply(message, 'approve')).rejects.toThrow('ana is deactivated');
  await expect(ana.edit(message, 'approve')).rejects.toThrow('ana is deactivated');
  await expect(ana.delete(message)).rejects.toThrow('ana is deactivated');
  expect(slack.messages().map(({ text }) => text)).toEqual(['Hi']);
});

test('someone who has left a private channel cannot edit or run a command there', async () => {
  const { slack, ana, message } = await withMessage();
  slack.kick('legal-private', 'ana');

  await expect(ana.edit(message, 'approve')).rejects.toThrow('ana is not in #legal-private');
  await expect(ana.command('/gate', { channel: 'legal-private' })).rejects.toThrow('ana is not in');
  await expect(ana.command('/gate', { channel: 'old-reviews' })).rejects.toThrow('is archived');
});

test('a deleted or private message cannot be answered, so no reply strays into the channel', async () => {
  const { slack, client, channel, ana, message } = await withMessage();
  await ana.delete(message);
  await client.chat.postEphemeral({ channel, user: ana.id, text: 'Only you' });

  await expect(ana.reply(message, 'approve')).rejects.toThrow('has been deleted');
  await expect(ana.edit(message, 'approve')).rejects.toThrow('has been deleted');
  await expect(ana.reply(await ana.waitForEphemeral(), 'approve')).rejects.toThrow('ephemeral');
  expect(slack.messages()).toEqual([]);
});

test('a form sends no number, address or choice that its own rules forbid', async () => {
  const { app, card, ana, opens } = await withCard();
  const options = [option('A'), option('B')];
  const fields = {
    Count: [{ type: 'number_input', is_decimal_allowed: false, min_value: '1', max_value: '20' }, '7'],
    Share: [{ type: 'number_input', is_decimal_allowed: true }, '-0.5'],
    Mail: [{ type: 'email_text_input' }, 'jo@client.example'],
    Link: [{ type: 'url_text_input' }, 'https://client.example/a'],
  } as const;
  opens(
    modal('Edit', [
      ...Object.entries(fields).map(([label, [kind, text]]) =>
        input(label, { ...kind, initial_value: text }),
      ),
      input('One', { type: 'radio_buttons', options }, { optional: true }),
      input('Few', { type: 'multi_static_select', options, max_selected_items: 1 }, { optional: true }),
    ]),
  );
  app.view('form', ({ ack }) => ack());
  const form = await ana.openModal(card, 'Edit');

  for (const [label, text] of [
    ['Count', '0'],
    ['Count', '21'],
    ['Count', '1.5'],
    ['Share', '0x10'],
    ['Mail', 'jo'],
    ['Link', 'not a link'],
  ] as const) {
    form.fill(label, text);
    expect(Object.keys((await form.submit()).errors), text).toEqual([label]);
    form.fill(label, fields[label][1]);
  }
  await expect(form.select('One', 'A', 'B')).rejects.toThrow('takes at most 1');
  await expect(form.select('Few', 'A', 'B')).rejects.toThrow('takes at most 1');
  expect(await form.submit()).toEqual({ errors: {}, next: undefined });
});
