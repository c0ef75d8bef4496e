import { describe, expect, test } from 'vitest';
import {
  buttons,
  input,
  modal,
  openSandbox,
  option,
  outcome,
  plain,
  section,
  startBolt,
  withCard,
} from './setup.ts';

describe.each(['socket', 'http'] as const)('with Bolt in %s mode', (mode) => {
  test('a click reaches the app, which can update the card and answer privately', async () => {
    const { app, card, ana, slack } = await withCard({ mode });
    app.action('approve', async ({ ack, body, client, respond }: any) => {
      await ack();
      await client.chat.update({
        channel: body.channel.id,
        ts: body.message.ts,
        text: `Approved by <@${body.user.id}>`,
      });
      await respond({ text: `Thanks for ${body.actions[0].value}`, replace_original: false });
    });
    const stale = card.snapshot();

    await ana.click(card, 'Approve');

    expect((await card.waitFor({ button: false })).text).toBe('Approved by @Ana Silva');
    expect((await ana.waitForEphemeral()).text).toBe('Thanks for r1');
    expect(slack.person('ben').ephemerals()).toEqual([]);
    await expect(ana.click(card, 'Approve')).rejects.toThrow('No button matches "Approve"');
    await slack.person('ben').click(stale, 'Approve');
    await card.waitFor({ text: 'Ben Okafor' });
    expect(slack.violations()).toEqual([]);
  });

  test('a modal is filled by label and follows errors, push, update and clear', async () => {
    const { app, card, ana, opens } = await withCard({ mode });
    const severity = { type: 'radio_buttons', options: [option('Minor'), option('Major')] };
    opens(modal('Edit', [input('Subject', { initial_value: 'Hi' }), input('Severity', severity)]));
    const answers: any[] = [
      { response_action: 'errors', errors: { subject: 'Too dull' } },
      { response_action: 'push', view: modal('Sure?', [section('Check')]) },
      { response_action: 'update', view: modal('Really?', [section('Again')]) },
      { response_action: 'clear' },
    ];
    const received: unknown[] = [];
    app.view('form', async ({ ack, view }) => {
      received.push(view.state.values);
      await ack(answers.shift());
    });

    const form = await ana.openModal(card, 'Edit');
    expect(form.value('Subject')).toBe('Hi');
    expect((await form.submit()).errors).toEqual({ Severity: 'Please complete this required field.' });
    expect(received).toEqual([]);
    form.fill('Subject', 'Hello');
    await form.select('Severity', 'Major');

    expect(await form.submit()).toEqual({ errors: { Subject: 'Too dull' }, next: undefined });
    expect(received[0]).toMatchObject({
      subject: { value: { value: 'Hello' } },
      severity: { value: { selected_option: { value: 'major' } } },
    });
    expect((await form.submit()).next?.title).toBe('Sure?');
    expect((await form.submit()).next?.title).toBe('Really?');
    expect(await form.submit()).toEqual({ errors: {}, next: undefined });
    expect(ana.modal).toBeUndefined();
  });

  test('a thread reply, its edit and its deletion arrive as Slack words them', async () => {
    const { app, card, ana } = await withCard({ mode });
    const events: any[] = [];
    app.event('message', async ({ event }) => void events.push(event));

    const reply = await ana.reply(card, 'ok 👍 <b> & jo@x.com, see https://x.com/a?b=1. @ben');
    await ana.edit(reply, 'approve');
    await ana.delete(reply);

    await expect
      .poll(() => events.map((event) => event.subtype))
      .toEqual([undefined, 'message_changed', 'message_deleted']);
    expect(events[0]).toMatchObject({
      user: ana.id,
      thread_ts: card.ts,
      text: 'ok :+1: &lt;b&gt; &amp; <mailto:jo@x.com|jo@x.com>, see <https://x.com/a?b=1>. <@U0BEN000000>',
    });
    expect(events[1].message).toMatchObject({ ts: reply.ts, text: 'approve' });
  });

  test('a slash command and App Home answer the person who asked', async () => {
    const { app, ana, slack } = await withCard({ mode });
    app.command('/gate', ({ ack, command }) => ack(`Nothing for ${command.text}`));
    app.event('app_home_opened', async ({ event, client }) => {
      await client.views.publish({
        user_id: event.user,
        view: { type: 'home', blocks: [section('2 wait'), buttons('Next')] },
      });
    });

    await ana.command('/gate me');

    expect(ana.ephemerals().map(({ text }) => text)).toEqual(['Nothing for me']);
    expect(await ana.openHome()).toMatchObject({ text: '2 wait', buttons: ['Next'] });
    await expect(slack.person('olga').command('/gate')).rejects.toThrow('another workspace');
  });

  test('a click that is not acknowledged in time fails and is recorded', async () => {
    const { app, card, ana, slack } = await withCard({ mode });
    app.action('approve', async () => {});
    slack.timing.ackMs = 500;

    await expect(ana.click(card, 'Approve')).rejects.toThrow('no acknowledgement within 500 ms');

    expect(slack.violations('late-ack')).toHaveLength(1);
  });
});

test('a trigger works once, and not after it has expired', async () => {
  const { app, card, ana, client, slack } = await withCard();
  const triggers: string[] = [];
  app.action('edit', async ({ ack, body }: any) => {
    triggers.push(body.trigger_id);
    await ack();
  });
  await ana.click(card, 'Edit');
  await ana.click(card, 'Edit');
  const open = (trigger_id: string) => outcome(client.views.open({ trigger_id, view: modal('Edit', []) }));

  expect([await open(triggers[0]!), await open(triggers[0]!), await open('made-up')]).toEqual([
    'ok',
    'exchanged_trigger_id',
    'invalid_trigger_id',
  ]);
  slack.timing.triggerMs = 0;
  expect(await open(triggers[1]!)).toBe('expired_trigger_id');
  expect(slack.violations('bad-trigger')).toHaveLength(3);
});

test('an update keeps what was typed under the same ids, and needs the current hash', async () => {
  const { card, ana, client, opens, slack } = await withCard();
  opens(modal('Edit', [input('Kept', { initial_value: 'a' })]));
  const form = await ana.openModal(card, 'Edit');
  form.fill('Kept', 'typed');
  const { id: view_id, hash } = form.raw as { id: string; hash: string };
  const view = modal('Edit', [input('Kept', { initial_value: 'b' }), input('New', { initial_value: 'c' })]);

  await client.views.update({ view_id, hash, view });

  expect(form.fields.map(({ value }) => value)).toEqual(['typed', 'c']);
  expect(await outcome(client.views.update({ view_id, hash, view }))).toBe('hash_conflict');
  slack.quirks.updatedInputNull = true;
  expect(form.raw.state).toMatchObject({
    values: { kept: { value: { value: 'typed' } }, new: { value: { value: null } } },
  });
  await form.cancel();
  expect(await outcome(client.views.update({ view_id, view }))).toBe('not_found');
});

test('each input switch changes what the app gets back', async () => {
  const { card, ana, opens, slack } = await withCard();
  opens(modal('Edit', [input('Body', { multiline: true, initial_value: ' a & 🎉\nb ' })]));
  const form = await ana.openModal(card, 'Edit');
  const returned = () => (form.raw as any).state.values.body.value.value;

  const seen = (['inputCrlf', 'inputTrimmed', 'inputShortcodes', 'inputEntities'] as const).map((quirk) => {
    slack.quirks[quirk] = true;
    return returned();
  });

  expect(seen).toEqual([' a & 🎉\r\nb ', 'a & 🎉\r\nb', 'a & :tada:\r\nb', 'a &amp; :tada:\r\nb']);
  form.fill('Body', '');
  expect(returned()).toBeNull();
});

test('buttons and menus inside a modal reach the app at once, and a stack holds three views', async () => {
  const { app, card, ana, opens, slack } = await withCard();
  const menu = {
    type: 'static_select',
    action_id: 'part',
    placeholder: plain('Part'),
    options: [option('One'), option('Two')],
  };
  const view = modal('Edit', [{ type: 'actions', elements: [menu] }, buttons('More')]);
  opens(view);
  app.action('part', async ({ ack, body, client, action }: any) => {
    await client.views.update({
      view_id: body.view.id,
      view: { ...view, title: plain(action.selected_option.value) },
    });
    await ack();
  });
  app.action('more', async ({ ack, body, client }: any) => {
    await outcome(client.views.push({ trigger_id: body.trigger_id, view }));
    await ack();
  });
  const form = await ana.openModal(card, 'Edit');

  await form.select('Part', 'Two');
  expect(form.title).toBe('two');
  for (let click = 0; click < 3; click++) await form.click('More');

  expect(slack.calls('views.push').map((call) => call.error)).toEqual([
    undefined,
    undefined,
    'push_limit_reached',
  ]);
});

test('an answer that Slack could not show fails the submission and leaves the modal open', async () => {
  const { app, card, ana, opens, slack } = await withCard();
  opens(modal('Edit', [section('Hi')]));
  app.view('form', ({ ack }) => ack({ response_action: 'errors', errors: { nowhere: 'Bad' } }));
  const form = await ana.openModal(card, 'Edit');

  await expect(form.submit()).rejects.toThrow('"nowhere" is not the id of an input block');

  expect(form.isOpen).toBe(true);
  expect(slack.violations('bad-response')).toHaveLength(1);
});

test('a response URL replaces the clicked message by default and works five times', async () => {
  const { app, card, ana } = await withCard();
  const results: string[] = [];
  app.action('approve', async ({ ack, respond }) => {
    for (let use = 1; use <= 6; use++) results.push(await outcome(respond(`Use ${use}`)));
    await ack();
  });

  await ana.click(card, 'Approve');

  expect(results).toEqual(['ok', 'ok', 'ok', 'ok', 'ok', 404]);
  expect(card.text).toBe('Use 5');
});

test('each click goes to one of several sockets, also after a refresh and a drop', async () => {
  const sandbox = await withCard();
  const { card, ana, slack } = sandbox;
  const heardBy: number[] = [];
  for (const [index, app] of [sandbox.app, await startBolt(sandbox)].entries()) {
    app.action('approve', async ({ ack }) => {
      heardBy.push(index);
      await ack();
    });
  }

  await ana.click(card, 'Approve');
  await ana.click(card, 'Approve');
  await ana.click(card, 'Approve', { socket: 1 });
  expect(heardBy).toEqual([0, 1, 1]);

  slack.faults.refreshSockets();
  await slack.waitForSockets(2);
  await ana.click(card, 'Approve');
  expect(heardBy).toHaveLength(4);
  slack.faults.dropSockets();
  await expect(ana.click(card, 'Approve')).rejects.toThrow('no socket is open');
});

test('an event is retried until the app is back, and can be repeated or lost', async () => {
  const sandbox = await openSandbox({ mode: 'http', timing: { eventRetryMs: Array(1000).fill(40) } });
  const { ana, slack } = sandbox;
  const app = await startBolt(sandbox);
  const heard: [string, boolean][] = [];
  app.message(async ({ message, context }: any) => void heard.push([message.text, context.retryNum > 0]));

  const end = slack.faults.outage();
  await ana.say('outreach-review', 'early');
  end();
  await expect.poll(() => heard).toEqual([['early', true]]);
  slack.faults.dropEvents(1);
  await ana.say('outreach-review', 'lost');
  await ana.say('general', 'the bot is not here');
  slack.faults.repeatEvents(1);
  await ana.say('outreach-review', 'twice');

  await expect
    .poll(() => heard.slice(1))
    .toEqual([
      ['twice', false],
      ['twice', true],
    ]);
});

test('a click fails at once when its socket closes before the answer', async () => {
  const { app, card, ana, slack } = await withCard();
  app.action('approve', async () => slack.faults.dropSockets());

  await expect(ana.click(card, 'Approve')).rejects.toThrow('its socket closed');
});

test('Bolt answers the challenge for a request URL, and a wrong path does not', async () => {
  const { slack } = await withCard({ mode: 'http' });

  await expect(slack.verifyRequestUrl()).resolves.toBeUndefined();
  slack.requestUrl += '/typo';
  await expect(slack.verifyRequestUrl()).rejects.toThrow('HTTP 404');
});
