import { describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '../../queue/redis/connection.ts';
import { startQueues } from '../../queue/redis/queues.ts';
import { SILENT } from '../../src/gate/log.ts';
import { startProxy } from '../../chaos/rig/proxy.ts';
import { startHistory } from '../operations/history.ts';
import { findings } from '../support/findings.ts';
import { lacks } from '../support/programs.ts';
import { follow, startRedisPair } from '../support/redis-replicas.ts';
import { startRedis, startSentinel } from '../support/redis.ts';
import { readiness } from '../support/service.ts';

/** A primary and its replica behind an address that the test can move. */
async function startHosted() {
  const { primary, replica, stop } = await startRedisPair();
  onTestFinished(stop);
  let target = primary;
  const address = await startProxy(() => [target.port]);
  onTestFinished(address.close);
  async function promote() {
    await replica.call('REPLICAOF', 'NO', 'ONE');
    target = replica;
  }
  return { primary, replica, address, promote, url: `redis://127.0.0.1:${address.port}` };
}

describe.skipIf(lacks('redis'))('a Redis failover', () => {
  test('behind one address costs no call, though the old primary keeps its connections', async () => {
    const { primary, replica, promote, url } = await startHosted();
    const { gate, people, review, runtime } = await startHistory({ redisUrl: url });
    const id = await review();
    expect(await findings({ redisUrl: url })).toMatch(/^warn store replicas: .*waitReplicas=1/m);
    await expect.poll(() => replica.call('EXISTS', `{human-gate}:r:${id}`)).toBe(1);

    await promote();
    await follow(primary, replica);
    await runtime.core.store.records.put('first write', 'after the failover');
    await people.answer(people.presented[0]!, 'ana', { verdict: 'approve' });
    expect(await gate.wait(id)).toMatchObject({ approved: true });
    await review({ verdict: 'reject' });
  });

  test('is found although the old primary only goes silent', async () => {
    const { primary, promote, url } = await startHosted();
    const { review, runtime } = await startHistory({ redisUrl: url });
    await promote();
    primary.signal('SIGSTOP');
    await expect.poll(() => runtime.core.store.records.put('a write', '')).toBe(true);
    await review({ verdict: 'approve' });
  });

  test('does not bring back a command whose caller was told that it failed', async () => {
    const { primary, replica, promote, url } = await startHosted();
    const connection = await connect(url, 'gate');
    onTestFinished(() => connection.close());
    await connection.use((client) => client.ping());
    await promote();
    primary.signal('SIGSTOP');
    await expect(connection.use((client) => client.incr('given up'))).rejects.toThrow('timed out');
    await connection.use((client) => client.incr('later'));
    expect(await replica.call('MGET', 'given up', 'later')).toEqual([null, '1']);
  });

  test('costs no call whose connection is cut before the reply', async () => {
    const { address, url } = await startHosted();
    const connection = await connect(url, 'gate');
    onTestFinished(() => connection.close());
    let lost = 0;
    address.intercept(/the reply/, { times: 1, lose: true }, () => lost++);
    expect(await connection.use((client) => client.echo('the reply'))).toBe('the reply');
    expect(lost).toBe(1);
  });

  test('that leaves the address on a replica is not ready, and doctor says why', async () => {
    const { primary, replica, url } = await startHosted();
    const service = await startHistory({ redisUrl: url });
    await replica.call('REPLICAOF', 'NO', 'ONE');
    await follow(primary, replica);
    expect(await readiness(service)).toBe(503);
    expect((await findings({ redisUrl: url })).match(/^fail store.*/gm)).toEqual([
      expect.stringMatching(/^fail store writes: .*Point REDIS_URL at the primary/),
    ]);
  });

  test('that leaves the address on a replica costs far fewer connections than refused writes', async () => {
    const { primary, replica, url } = await startHosted();
    const connection = await connect(url, 'gate');
    onTestFinished(() => connection.close());
    await connection.use((client) => client.ping());
    await replica.call('REPLICAOF', 'NO', 'ONE');
    await follow(primary, replica);
    let connections = 0;
    connection.client.on('connect', () => connections++);

    for (let tries = 0; tries < 50; tries++)
      await expect(connection.use((client) => client.set('a', 'b'))).rejects.toThrow('It is a replica');
    expect(connections).toBeLessThan(25);
  });

  test("reconnects every client, BullMQ's blocking one too, and costs no call that is under way", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const connection = await connect(redis.url, 'gate');
    const queues = await connection.use(async () =>
      startQueues(connection, ['desk'], async () => undefined, SILENT),
    );
    onTestFinished(() => queues.stop().then(() => connection.close()));
    const clients = async () => String(await redis.call('CLIENT', 'LIST'));
    await expect.poll(clients).toContain('cmd=bzpopmin');
    const [blocking] = /^id=\d+ (?=.*cmd=bzpopmin)/m.exec(await clients())!;

    let attempts = 0;
    const answer = connection.use(async (client) => {
      if (attempts++ === 0) connection.reconnect();
      return client.ping();
    });
    expect(await answer).toBe('PONG');
    await expect.poll(clients, { timeout: 10_000 }).not.toContain(blocking);
  });

  test('with waitReplicas, undoes nothing that anyone was told', async () => {
    const { primary, replica, promote, url } = await startHosted();
    const redisUrl = `${url}?waitReplicas=1`;
    const service = await startHistory({ redisUrl });
    const { gate, people, review, store } = service;
    const [kept, lost] = [await review({ verdict: 'approve' }), await review()];
    const before = (await store.read(lost))!;

    // The replica is cut off, so nothing that the primary holds is safe.
    await replica.call('REPLICAOF', 'NO', 'ONE');
    const approve = () => people.answer(people.presented[1]!, 'ana', { id: 'click', verdict: 'approve' });
    const unconfirmed = [
      store.write([
        { before, after: { ...before, version: before.version + 1, status: 'approved' }, entries: [] },
      ]),
      store.read(lost),
      store.records.put('note', ''),
      approve(),
    ];
    await Promise.all(unconfirmed.map((call) => expect(call).rejects.toThrow('replicas confirmed')));
    expect(await readiness(service)).toBe(503);
    expect(await findings({ redisUrl })).toMatch(/^fail store writes: .*Bring a replica back/m);

    await promote();
    await follow(primary, replica);
    await expect.poll(() => readiness(service)).toBe(200);
    expect([await gate.get(kept), await gate.get(lost)]).toMatchObject([
      { status: 'approved' },
      { status: 'pending' },
    ]);
    expect(await approve()).toMatchObject({ accepted: true });
  });

  test('by Sentinel is followed', async () => {
    const { primary, replica } = await startHosted();
    const sentinel = await startSentinel('gates', primary.port, 'hunter2');
    onTestFinished(sentinel.stop);
    const query = `sentinels=127.0.0.1:${sentinel.port}&sentinelPassword=hunter2`;
    const service = await startHistory({ redisUrl: `redis://gates?${query}` });
    const id = await service.review();

    expect(await findings({ redisUrl: `redis://typo?${query}` })).toMatch(/^fail store: .*primary's name/);
    expect(await findings({ redisUrl: sentinel.url })).toMatch(/^fail settings: .*is a Sentinel.*sentinels=/);
    await expect.poll(() => sentinel.call('SENTINEL', 'FAILOVER', 'gates')).toBe('OK');
    await expect.poll(() => replica.call('INFO', 'replication')).toContain('role:master');
    await primary.kill();

    await expect.poll(() => readiness(service)).toBe(200);
    await expect.poll(() => service.gate.get(id)).toMatchObject({ status: 'pending' });
    await service.review({ verdict: 'approve' });
  });
});
