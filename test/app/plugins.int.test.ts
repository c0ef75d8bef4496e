import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diagnose } from '../../src/app/diagnose.ts';
import type { ChannelPlugin, GateConfig } from '../../src/index.ts';
import { freePort } from '../support/free-port.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startService } from '../support/service.ts';

const open = (config: GateConfig) => startGate({ dataDir: scratchFolder(), ...config }).list();
const channelNamed = (name: string) =>
  `{ name: '${name}', accepts: (to) => to === '${name}', async present() {} }`;

function moduleOf(source: string) {
  const folder = scratchFolder();
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'plugin.mjs'), source);
  return join(folder, 'plugin.mjs');
}

test('a plugin reads settings, serves routes, and is started, checked and stopped', async () => {
  const calls: string[] = [];
  const chat = deskChannel();
  const plugin: ChannelPlugin = ({ setting }) => {
    const team = setting('DESK_TEAM');
    return {
      ...chat.channel,
      routes: {
        '/desk': async (request) => Response.json([new URL(request.url).pathname, await request.text()]),
      },
      start: () => void calls.push('start'),
      stop: () => void calls.push('stop'),
      check: (defaults) => [{ name: 'Desk', status: 'warn', detail: `${team} at ${defaults.join()}` }],
    };
  };
  const port = await freePort();
  const config = {
    dataDir: scratchFolder(),
    port,
    channels: [plugin],
    deskTeam: 'Acme',
    channel: 'desk:a',
    fallback: 'inbox',
  };
  const gate = startGate(config);
  await gate.open('Draft.', 'all');
  const post = (path: string) => fetch(`http://127.0.0.1:${port}${path}`, { method: 'POST', body: 'Hi' });
  expect(await (await post('/desk')).json()).toEqual(['/desk', 'Hi']);
  expect(await (await post('/desk/a/b')).json()).toEqual(['/desk/a/b', 'Hi']);
  expect((await post('/desktop')).status).toBe(404);
  await gate.close();
  expect(calls).toEqual(['start', 'stop']);
  expect(await diagnose({ config })).toContainEqual({
    name: 'Desk',
    status: 'warn',
    detail: 'Acme at desk:a',
  });
});

test("a plain channel's own start and stop are left to its owner", async () => {
  const calls: string[] = [];
  const channel = {
    ...deskChannel().channel,
    start: () => calls.push('start'),
    stop: () => calls.push('stop'),
  };
  const { runtime } = await startService({ channels: [channel] });
  await runtime.close();
  expect(calls).toEqual([]);
});

test.each([
  ['export const plugin = {};', /default export of .*plugin.mjs .* must be an object/],
  [`export default ${channelNamed('Chat')};`, /lower-case name/],
  [`export default async () => (${channelNamed('chat')});`, /not async/],
  ['export default {', /plugin.mjs could not be loaded/],
  ["export default () => { throw new Error('No token.'); };", /plugin.mjs .* failed: No token/],
  ["export default ({ setting }) => setting('CHAT_URL', (url) => new URL(url));", /^CHAT_URL: Invalid URL/],
  [`export default ${channelNamed('desk')};`, /channels\[0\] and .*plugin.mjs .* both named desk/],
  [`export default ${channelNamed('inbox')};`, /a built-in channel are both named inbox/],
  [`export default () => ({ ...${channelNamed('chat')}, routes: { '/v1/chat': fetch } });`, /overlaps \/v1/],
  [`export default () => ({ ...${channelNamed('chat')}, routes: { '/:any': fetch } });`, /plain paths/],
])('the module %s is an invalid config', async (source, cause) => {
  await expect(open({ plugins: moduleOf(source), channels: [deskChannel().channel] })).rejects.toMatchObject({
    code: 'invalid-config',
    message: expect.stringMatching(cause),
  });
});

test.each([
  ['./missing.js', /HUMAN_GATE_PLUGINS: .\/missing.js could not be loaded. Cannot find module/],
  ['plugins/missing.js', /Cannot find package 'plugins'. A path must start with/],
])('the missing module %s is named', async (plugins, cause) => {
  await expect(open({ plugins })).rejects.toThrow(cause);
});

test("a service normalises a client's address, and allows a plugin's only when the operator lists it", async () => {
  const chat = deskChannel({
    accepts: (address) => /^(#General|desk:[a-z]+|kim@client.example)$/.test(address),
    normalizeAddress: (text) => (text.startsWith('#') ? text : text.toLowerCase()),
  });
  async function outcomes(allowedChannels: string) {
    const gate = (await startService({ channels: [chat.channel], allowedChannels })).client();
    const opened = ['#General', 'Desk:Legal', 'kim@client.example'].map((to) =>
      gate.open('Draft.', 'all', to),
    );
    return Promise.all(
      opened.map((one) =>
        one.then(
          ({ channel }) => channel,
          ({ code }) => code,
        ),
      ),
    );
  }
  const refused = 'invalid-request';
  expect(await outcomes('slack,inbox,email')).toEqual([refused, refused, refused]);
  expect(await outcomes('desk')).toEqual(['#General', 'desk:legal', refused]);
  expect(await outcomes('DESK:L*')).toEqual([refused, 'desk:legal', refused]);
});

test('a plugin that cannot start is named', async () => {
  const plugin = () => ({ ...deskChannel().channel, start: () => Promise.reject(new Error('No route.')) });
  const gate = startGate({ dataDir: scratchFolder(), channels: [plugin] });
  await expect(gate.open('Draft.', 'all', 'desk:a')).rejects.toThrow(
    'Starting the channel desk failed: No route.',
  );
});
