import { once } from 'node:events';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '../../queue/redis/connection.ts';
import { exportStore } from '../../src/operations/backup.ts';
import { prune } from '../../src/operations/retention.ts';
import { startHistory } from '../operations/history.ts';
import { findings } from '../support/findings.ts';
import { localhostCertificate } from '../support/certificate.ts';
import { freePort } from '../support/free-port.ts';
import { startGate } from '../support/gate.ts';
import { lacks } from '../support/programs.ts';
import { startRedis, startSentinel } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';
import { readiness, startService } from '../support/service.ts';

async function privateRedis(settings: string[] = []) {
  const redis = await startRedis(settings);
  onTestFinished(redis.stop);
  return redis;
}

/** The URL of a new user with these ACL rules. */
async function userOf(redis: Awaited<ReturnType<typeof startRedis>>, rules: string) {
  await redis.call('ACL', 'SETUSER', 'gate', 'reset', 'on', '>hunter2', ...rules.split(' '));
  return `redis://gate:hunter2@127.0.0.1:${redis.port}`;
}

test.each([
  ['redis://127.0.0.1:1?waitReplicas=yes', 'waitReplicas must be a number'],
  ['redis://gates?sentinels=', 'sentinels must list hosts'],
  ['redis://127.0.0.1:1?caFile=ca.pem', 'needs a rediss://'],
  ['rediss://127.0.0.1:1?caFile=absent.pem', 'caFile cannot be read'],
])('%s is refused', async (redisUrl, cause) => {
  expect(await findings({ redisUrl })).toMatch(new RegExp(`^fail settings: REDIS_URL: .*${cause}`));
});

describe.skipIf(lacks('redis'))('a Redis user', () => {
  const MANUAL = '~{human-gate}:* &{human-gate}:* +@all -@dangerous +info';

  test("with the manual's rules can do everything", async () => {
    const redisUrl = await userOf(await privateRedis(), MANUAL);
    const { review, logs } = await startHistory({ redisUrl });
    await review({ verdict: 'approve' });
    expect(logs.filter(({ cause }) => cause)).toEqual([]);
    expect(await findings({ redisUrl })).not.toMatch(/^fail store/m);
  });

  test('without INFO can run the gate, and doctor says what it cannot check', async () => {
    const redisUrl = await userOf(await privateRedis(), '~* &* +@all -@dangerous');
    const { review, logs, runtime } = await startHistory({ redisUrl });
    await review({ verdict: 'approve' });
    await runtime.close();
    expect(logs.filter(({ cause }) => cause)).toEqual([]);
    expect(await findings({ redisUrl })).toMatch(/^fail store permissions: .*ACL SETUSER <user> \+info/m);
  });

  test('who lacks what the gate needs is refused before any write, with the rule to add', async () => {
    const redis = await privateRedis();
    for (const [rules, advice] of [
      ['~* +@all', '&{human-gate}:*'],
      [`${MANUAL} -@stream`, '+xadd +xtrim'],
      [`${MANUAL} -@scripting`, MANUAL],
      ['~other:* &* +@all', MANUAL],
    ] as const) {
      const redisUrl = await userOf(redis, rules);
      await expect(startGate({ redisUrl }).open('Draft', 'all', 'inbox')).rejects.toThrow(advice);
      expect(await findings({ redisUrl })).toMatch(/^fail/);
    }
    expect(await redis.call('DBSIZE')).toBe(0);
  });

  test('who loses the pub/sub channel later leaves no review half-written', async () => {
    const redis = await privateRedis();
    const { gate, review } = await startHistory({ redisUrl: await userOf(redis, MANUAL) });
    await redis.call('ACL', 'SETUSER', 'gate', 'resetchannels');
    const id = await review({ verdict: 'approve' });
    expect((await gate.list()).items).toMatchObject([{ id, status: 'approved' }]);
  });

  test('who gets the pub/sub channel back is subscribed again', async () => {
    const redis = await privateRedis();
    const { logs } = await startHistory({ redisUrl: await userOf(redis, MANUAL) });
    const channels = () => redis.call('PUBSUB', 'CHANNELS');
    await expect.poll(channels).toEqual(['{human-gate}:changes']);
    await redis.call('ACL', 'SETUSER', 'gate', 'resetchannels');
    await expect
      .poll(() => logs)
      .toContainEqual({ msg: 'changes will be noticed late', cause: expect.stringContaining(MANUAL) });
    await redis.call('ACL', 'SETUSER', 'gate', '&{human-gate}:*');
    await expect.poll(channels).toEqual(['{human-gate}:changes']);
  });

  test('with a wrong password is told so', async () => {
    const redisUrl = (await userOf(await privateRedis(), MANUAL)).replace('hunter2', 'wrong');
    expect(await findings({ redisUrl })).toMatch(/^fail store: .*Check the user and the password/);
  });
});

test.skipIf(lacks('redis', 'openssl'))('a Cluster with TLS and a host-name certificate works', async () => {
  const { key, certificate } = localhostCertificate();
  const [port, busPort] = [await freePort(), await freePort()];
  const settings = `--cluster-enabled yes --cluster-port ${busPort} --cluster-announce-ip 127.0.0.1 --tls-cluster yes --tls-port ${port} --tls-auth-clients no`;
  const files = { '--tls-key-file': key, '--tls-cert-file': certificate, '--tls-ca-cert-file': certificate };
  const redis = await privateRedis([...settings.split(' '), ...Object.entries(files).flat()]);
  await redis.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16_383);
  await expect.poll(() => redis.call('CLUSTER', 'INFO')).toContain('cluster_state:ok');

  const redisUrl = `rediss://localhost:${port}?caFile=${certificate}`;
  await (await startHistory({ redisUrl })).review({ verdict: 'approve' });
  expect(
    await Promise.all(
      [redisUrl, redisUrl.replace('localhost', '127.0.0.1'), `rediss://localhost:${port}`].map((url) =>
        findings({ redisUrl: url }),
      ),
    ),
  ).toEqual([
    expect.stringMatching(/^ok store writes/m),
    expect.stringMatching(/^fail store: .*host name of its certificate/),
    expect.stringMatching(/^fail store: .*caFile=/),
  ]);
});

test.skipIf(lacks('redis', 'openssl'))('Sentinel with TLS and a host-name certificate works', async () => {
  const [{ key, certificate }, other] = [localhostCertificate(), localhostCertificate()];
  const [port, sentinelPort] = [await freePort(), await freePort()];
  const files = { '--tls-key-file': key, '--tls-cert-file': certificate, '--tls-ca-cert-file': certificate };
  const tlsOn = (own: number) => [
    ...`--tls-port ${own} --tls-auth-clients no --tls-replication yes`.split(' '),
    ...Object.entries(files).flat(),
  ];
  await privateRedis(tlsOn(port));
  onTestFinished((await startSentinel('gates', port, 'hunter2', tlsOn(sentinelPort))).stop);

  const redisUrl = `rediss://gates?sentinels=localhost:${sentinelPort}&sentinelPassword=hunter2&caFile=${certificate}`;
  await (await startHistory({ redisUrl })).review({ verdict: 'approve' });
  const broken = [
    redisUrl.replace('localhost', '127.0.0.1'),
    redisUrl.replace(certificate, other.certificate),
  ];
  for (const found of await Promise.all(broken.map((url) => findings({ redisUrl: url }))))
    expect(found).toMatch(/^fail store: .*check caFile, and list them by the host names/);
});

test.skipIf(lacks('redis', 'openssl'))(
  'closing in a handshake with a wrong certificate throws nothing',
  async () => {
    const [right, wrong, port] = [localhostCertificate(), localhostCertificate(), await freePort()];
    const files = ['--tls-key-file', right.key, '--tls-cert-file', right.certificate];
    const redis = await privateRedis(['--tls-port', `${port}`, '--tls-auth-clients', 'no', ...files]);
    const url = `rediss://localhost:${port}?caFile=${right.certificate}`;
    const connections = await Promise.all(Array.from({ length: 10 }, () => connect(url, 'human-gate')));
    await redis.call('CONFIG', 'SET', 'tls-key-file', wrong.key, 'tls-cert-file', wrong.certificate);
    const uncaught: unknown[] = [];
    const note = (error: unknown) => uncaught.push(error);
    process.on('uncaughtExceptionMonitor', note);
    onTestFinished(() => void process.off('uncaughtExceptionMonitor', note));

    await Promise.all(
      connections.map(async (connection) => {
        const client = connection.waitingClient();
        const ended = new Promise((resolve) => client.once('end', resolve));
        await once(client, 'connecting');
        await setImmediate();
        connection.close();
        await ended;
      }),
    );
    expect(uncaught).toEqual([]);
  },
);

test.skipIf(lacks('redis'))('a full Redis says so, and can be listed, saved and pruned', async () => {
  const redis = await privateRedis();
  const redisUrl = redis.url;
  const service = await startHistory({ redisUrl });
  const id = await service.review({ verdict: 'approve' });
  await service.store.records.put('sign-in', '');
  await redis.call('CONFIG', 'SET', 'maxmemory', 1);

  expect(await readiness(service)).toBe(503);
  expect(await (await fetch(`${service.url}/metrics`)).text()).toContain('\nhuman_gate_store_writable 0\n');
  expect(service.logs).toContainEqual({
    msg: 'not ready',
    cause: expect.stringContaining('Raise maxmemory'),
  });
  expect(await findings({ redisUrl })).toMatch(/^fail store writes: .*It is full. Raise maxmemory/m);
  expect(await service.open()).toMatchObject({ status: 503 });

  const { store } = (await startService({ redisUrl })).runtime.core;
  expect((await startGate({ redisUrl }).list()).items).toMatchObject([{ id }]);
  expect(await exportStore(store, join(scratchFolder(), 'backup.jsonl'))).toMatchObject({ reviews: 1 });
  await store.records.delete('sign-in');
  expect(await store.lease('retention', 'test', 1000)).toBe(true);
  expect(await prune(store, { age: 0 }, Date.now() + 1)).toEqual({ pruned: 1, kept: 0 });
  expect(await redis.call('KEYS', '{human-gate}:[rai]:*')).toEqual([]);

  // There is room for a small write, and none for a review.
  const used = Number(/used_memory:(\d+)/.exec(String(await redis.call('INFO', 'memory')))![1]);
  await redis.call('CONFIG', 'SET', 'maxmemory', used + 300_000);
  expect(await findings({ redisUrl })).toMatch(/^warn store memory[^]*^fail store writes: .*is full/m);

  await redis.call('CONFIG', 'SET', 'maxmemory', 0);
  await expect.poll(() => readiness(service)).toBe(200);
  await service.review({ verdict: 'approve' });
});
