import { createHmac } from 'node:crypto';
import { expect, test } from 'vitest';
import { startGate } from '../../support/gate.ts';
import { DRAFT, startSlackGate } from '../../support/slack.ts';

test('a forged, old, future or oversize request is refused, and the same one properly signed counts', async () => {
  const { slack, config, ask, ana } = await startSlackGate({}, { mode: 'http' });
  const { card, status, result } = await ask();
  await slack.verifyRequestUrl();
  const { elements } = card.blocks.find(({ type }) => type === 'actions') as any;
  const click = {
    type: 'block_actions',
    team: null,
    user: { id: ana.id },
    actions: [{ ...elements[0], action_ts: '1.0' }],
  };
  const form = new URLSearchParams({ payload: JSON.stringify(click) }).toString();

  async function send({ secret = config.slackSigningSecret!, age = 0, body = form, headers = {} }) {
    const timestamp = String(Math.floor(Date.now() / 1000) - age);
    const signature = `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`;
    const signed = { 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature, ...headers };
    return (await fetch(slack.requestUrl!, { method: 'POST', body, headers: signed })).status;
  }
  const refused = [
    { secret: 'another secret' },
    { age: 600 },
    { age: -600 },
    { headers: { 'x-slack-signature': '' } },
    { headers: { 'x-slack-request-timestamp': 'now' } },
  ];
  for (const request of refused) expect(await send(request)).toBe(401);
  expect(await send({ body: 'payload={' })).toBe(400);
  expect(await status()).toBe('pending');

  expect(await send({})).toBe(200);
  expect((await result()).approved).toBe(true);
  expect(await send({ body: 'x'.repeat(4 * 1024 * 1024 + 1) }).catch(() => 413)).toBe(413);
});

test('the socket comes back after a cut and an outage', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const { card, result } = await ask();
  const opened = () => slack.calls('apps.connections.open').length;
  const before = opened();
  slack.faults.fail('apps.connections.open', 503, { times: 2 });
  slack.faults.outage('reset')();
  await expect.poll(() => opened() > before + 2 && slack.sockets).toBe(1);
  await ana.click(card, 'Approve');
  expect((await result()).approved).toBe(true);
});

test('while a socket is being replaced, a click on the old one still counts', async () => {
  const { slack, ask, ana } = await startSlackGate();
  const { card, result } = await ask();
  const replacement = slack.faults.hold('apps.connections.open');
  slack.faults.refreshSockets('warning');
  await replacement.reached;
  await ana.click(card, 'Approve');
  expect((await result()).approved).toBe(true);
  replacement.release();
  await slack.waitForSockets(1);
  expect(slack.violations()).toEqual([]);
});

test('a store keeps to two sockets, and a free seat is taken over', async () => {
  const { slack, gate, gateConfig, ask } = await startSlackGate();
  await ask();
  for (const _more of [1, 2]) await startGate(gateConfig).open(DRAFT, 'all', '#outreach-review');
  await slack.waitForSockets(2);
  expect(slack.calls('apps.connections.open')).toHaveLength(2);

  await gate.close();
  await expect.poll(() => slack.calls('apps.connections.open').length === 3 && slack.sockets).toBe(2);
});

test('with a refused app token no card is posted that nobody could answer', async () => {
  const { slack, gate } = await startSlackGate();
  slack.faults.revokeToken('app');
  await expect(gate.humanGate(DRAFT, 'all', '#outreach-review')).rejects.toThrow(
    /SLACK_APP_TOKEN.*connections:write/,
  );
  expect(slack.messages()).toEqual([]);
});
