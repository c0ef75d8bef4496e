import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test, vi } from 'vitest';
import { askForPort } from '../../src/app/port-handover.ts';
import { openRuntime } from '../../src/app/runtime.ts';
import { startCommand } from '../support/command.ts';
import { findings } from '../support/findings.ts';
import { freePort } from '../support/free-port.ts';
import { addReviewer, signIn } from '../support/inbox.ts';
import { lacks } from '../support/programs.ts';
import { startRedis } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';
import { spawnService, startService } from '../support/service.ts';

async function onePort() {
  const config = { dataDir: scratchFolder(), port: await freePort() };
  const url = `http://127.0.0.1:${config.port}`;
  const statusOf = async (path: string, method = 'GET') =>
    (await fetch(url + path, { method }).catch(() => undefined))?.status;
  const env = { HUMAN_GATE_DATA_DIR: config.dataDir, HUMAN_GATE_PORT: `${config.port}` };
  return { config, env, statusOf };
}

async function startLocalGate(config: { dataDir: string; port: number }) {
  const runtime = await openRuntime({ config, environment: {} });
  onTestFinished(() => runtime.close());
  return runtime.startListening();
}

test('serve gets its port back from an ask that took it, and that ask still gets its answer', async () => {
  const { config, env, statusOf } = await onePort();
  const ask = startCommand(['ask', '--channel', 'inbox'], { cwd: scratchFolder(), env, input: '40% off' });
  await expect.poll(() => statusOf('/v1/reviews')).toBe(503);
  expect(await statusOf('/readyz')).toBe(200);

  const service = await spawnService({ port: config.port, env });
  expect(await statusOf('/v1/reviews')).toBe(401);
  expect(service.output.stdout).toMatch(/ready at \S+\n/);

  const inbox = await signIn((await addReviewer(config, 'ana')).link);
  await inbox.decide(await inbox.next(), { choice: 'approve' });
  expect(await ask.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('40% off') });
});

test('a service that stood by gets the port from local gates, which take it again when it stops', async () => {
  const { config, statusOf } = await onePort();
  const first = await startService(config);
  const locals = [await startLocalGate(config), await startLocalGate(config)];
  const second = await startService(config);
  const standby = await second.runtime.startListening();
  await standby.untilApiAnswers();
  expect(standby.isOurs()).toBe(false);

  await first.runtime.close();
  await expect.poll(() => standby.isOurs()).toBe(true);
  expect(await Promise.all(locals.map((local) => local.problem()))).toEqual([undefined, undefined]);

  await second.runtime.close();
  await expect.poll(() => statusOf('/v1/reviews')).toBe(503);
});

test.each(['before', 'after'])(
  'a local gate that started %s serve does not pass for it once it is down',
  async (when) => {
    const { config, statusOf } = await onePort();
    const early = when === 'before' ? await startLocalGate(config) : undefined;
    const service = await startService(config);
    await (await service.runtime.startListening()).untilApiAnswers();
    const local = early ?? (await startLocalGate(config));
    await expect.poll(() => local.standsIn()).toBe(true);
    await service.runtime.close();
    await expect.poll(() => local.isOurs()).toBe(true);

    expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503]);
    expect(await findings(config)).toMatch(/^warn public URL: .*embedded gate.*Start human-gate serve/m);
    await expect(service.client().list()).rejects.toThrow('human-gate serve is not running here');
  },
);

test('a local gate keeps its port from someone who does not hold its store, and from an old request', async () => {
  const { config, statusOf } = await onePort();
  const local = await startLocalGate(config);
  expect(await statusOf(`/handover/${Date.now()}/${'0'.repeat(64)}`, 'POST')).toBe(404);
  await askForPort(local.url, (await startService()).runtime.desk.records);
  expect(local.isOurs()).toBe(true);

  const same = await openRuntime({ config, environment: {} });
  onTestFinished(() => same.close());
  const earlier = Date.now() - 60_000;
  vi.spyOn(Date, 'now').mockReturnValueOnce(earlier);
  await askForPort(local.url, same.desk.records);
  expect(local.isOurs()).toBe(true);
  await askForPort(local.url, same.desk.records);
  expect(local.isOurs()).toBe(false);
});

test.skipIf(lacks('redis'))('serve gets its port although the store is full', async () => {
  const redis = await startRedis();
  onTestFinished(redis.stop);
  const { config, statusOf } = await onePort();
  const shared = { ...config, redisUrl: redis.url, secret: 'a-secret-of-its-own-0123' };
  await startLocalGate(shared);
  await redis.call('CONFIG', 'SET', 'maxmemory', 1);
  await startService(shared);
  await expect.poll(() => statusOf('/v1/reviews')).toBe(401);
});

test('serve is not ready while a gate that cannot hand over has the port', async () => {
  const { config, env, statusOf } = await onePort();
  const runtime = await openRuntime({ config, environment: {} });
  const health = JSON.stringify({ store: await runtime.desk.storeId() });
  await runtime.close();
  const released = createServer(({ url }, response) =>
    url === '/healthz' ? response.end(health) : response.writeHead(404).end(),
  );
  const stop = () => released.close().closeAllConnections();
  onTestFinished(stop);
  await once(released.listen(config.port, '127.0.0.1'), 'listening');

  const serve = startCommand(['serve'], { cwd: scratchFolder(), env });
  await serve.printed(/holds the port without \/v1/);
  expect(serve.output.stdout).toBe('');
  stop();
  await serve.printed(/human-gate is ready/);
  expect(await statusOf('/v1/reviews')).toBe(401);
});
