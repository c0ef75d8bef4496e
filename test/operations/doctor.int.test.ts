import { expect, onTestFinished, test } from 'vitest';
import type { Check } from '../../src/gate/store.ts';
import type { GateConfig } from '../../src/index.ts';
import { sendTestReviews } from '../../src/operations/test-reviews.ts';
import { startApi } from '../api/described-api.ts';
import { findings } from '../support/findings.ts';
import { lacks } from '../support/programs.ts';
import { startRedis } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';
import { API_KEY, startService } from '../support/service.ts';

test('each fault is named with how to mend it', async () => {
  const dataDir = scratchFolder();
  const { url } = await startService({ dataDir });
  const cases: [GateConfig, RegExp][] = [
    [{ dataDir, publicUrl: url }, /^ok public URL/m],
    [{ publicUrl: url }, /^fail public URL: .*another store.*HUMAN_GATE_PUBLIC_URL/m],
    [{}, /^warn public URL: .*Start human-gate serve/m],
    [{ timeout: '30' }, /^fail settings: .*HUMAN_GATE_TIMEOUT.*"4h"/m],
    [{ channel: '#sales' }, /^fail channels: .*SLACK_BOT_TOKEN/m],
    [{ apiKeys: 'agent:short' }, /^warn API keys: .*openssl/m],
    [{ allowedChannels: '*' }, /^warn allowed channels/m],
    [{ allowedChannels: 'inbox,*@*.com' }, /^warn allowed channels: .*to itself/m],
    [{ allowedChannels: '@client.example' }, /^warn allowed channels: .*write \*@client.example/m],
    [{ allowedChannels: '#a.b,*@client.example,*@*.client.example' }, /^ok allowed channels/m],
    [{ url, apiKey: API_KEY }, /^ok service/],
    [{ url, apiKey: 'wrong' }, /^fail service: HUMAN_GATE_API_KEY/],
  ];
  for (const [config, expected] of cases) expect(await findings(config)).toMatch(expected);
});

test.skipIf(lacks('redis'))(
  'a Redis that does not persist is a warning, and one that is down a failure',
  async () => {
    const redis = await startRedis(['--appendonly', 'no']);
    onTestFinished(redis.stop);
    expect(await findings({ redisUrl: redis.url })).toMatch(/^warn store persistence: .*appendonly yes/m);
    await redis.kill();
    expect(await findings({ redisUrl: redis.url })).toMatch(/^fail store: .*REDIS_URL/);
  },
);

async function startWalk(signal?: AbortSignal) {
  const { client, people } = await startApi();
  const gate = client();
  async function collect() {
    const checks: Check[] = [];
    for await (const check of sendTestReviews(gate, {
      channel: 'desk:a',
      timeout: '1h',
      say() {},
      ...(signal && { signal }),
    }))
      checks.push(check);
    return checks;
  }
  return { people, gate, checks: collect() };
}

test.each([
  ['keeps', (text: string) => text, 'ok', 'byte for byte'],
  ['rewrites', (text: string) => text.replace('🎉', ':tada:'), 'fail', '"🎉" became ":tada:"'],
])('the walk-through tells that a channel %s untouched text', async (_how, roundTrip, status, detail) => {
  const { people, checks } = await startWalk();
  await people.answer(await people.next(), 'ana', { verdict: 'approve' });
  const view = await people.next();
  const content = { subject: 'blue', body: roundTrip((view.content as { body: string }).body) };
  await people.answer(view, 'ana', { verdict: 'approve', content });
  await people.answer(await people.next(), 'ana', { verdict: 'reject' });
  expect(await checks).toMatchObject([
    { name: 'click', status: 'ok' },
    { name: 'edit', status, detail: expect.stringContaining(detail) },
    { name: 'reply', status: 'ok' },
  ]);
});

test('a walk-through that is stopped takes its review back', async () => {
  const stop = new AbortController();
  const { people, gate, checks } = await startWalk(stop.signal);
  const { id } = await people.next();
  stop.abort();
  expect(await checks).toMatchObject([{ status: 'fail' }]);
  expect(await gate.get(id)).toMatchObject({ status: 'withdrawn' });
});
