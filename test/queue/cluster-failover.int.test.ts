import { describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '../../queue/redis/connection.ts';
import { startHistory } from '../operations/history.ts';
import { lacks } from '../support/programs.ts';
import { startRedisCluster } from '../support/redis-cluster.ts';
import type { RedisServer } from '../support/redis.ts';
import { readiness } from '../support/service.ts';

const replication = async (server: RedisServer) => String(await server.call('INFO', 'replication'));
const offsetOf = async (server: RedisServer) =>
  Number(/master_repl_offset:(\d+)/.exec(await replication(server))![1]);

const FAILOVERS: Record<string, (primary: RedisServer, replica: RedisServer) => Promise<unknown>> = {
  async 'steps down'(primary, replica) {
    await replica.call('CLUSTER', 'FAILOVER');
    await expect.poll(() => replication(primary)).toContain('role:slave');
  },
  async dies(primary, replica) {
    await primary.kill();
    await replica.call('CLUSTER', 'FAILOVER', 'TAKEOVER');
  },
  async 'goes silent'(primary, replica) {
    primary.signal('SIGSTOP');
    await replica.call('CLUSTER', 'FAILOVER', 'TAKEOVER');
  },
};

async function startReplicated() {
  const cluster = await startRedisCluster();
  onTestFinished(cluster.stop);
  return cluster.replicate('{human-gate}');
}

describe.skipIf(lacks('redis'))('in a Redis Cluster', () => {
  test.each(Object.keys(FAILOVERS))('answers, jobs and deadlines go on when the primary %s', async (how) => {
    const { primary, replica } = await startReplicated();
    const service = await startHistory({ redisUrl: primary.url });
    const { gate, people, review } = service;
    const outcome = gate.wait(await review());
    const written = await offsetOf(primary);
    await expect.poll(() => offsetOf(replica)).toBeGreaterThanOrEqual(written);

    await FAILOVERS[how]!(primary, replica);
    await expect.poll(() => service.store.records.put('a write', '')).toBe(true);
    await expect.poll(() => readiness(service)).toBe(200);
    await people.answer(people.presented[0]!, 'ana', { verdict: 'approve' });
    expect(await outcome).toMatchObject({ approved: true });
    await review({ verdict: 'reject' });
    const { id } = await gate.open('Hello', 'all', 'desk:a', { timeout: 1000 });
    await expect.poll(() => service.store.read(id!)).toMatchObject({ status: 'reviewer-timeout' });
  });

  test('a client connects although the node in the URL has gone', async () => {
    const { primary, replica } = await startReplicated();
    const connection = await connect(primary.url, 'human-gate');
    onTestFinished(() => connection.close());
    await FAILOVERS['dies']!(primary, replica);

    const client = connection.waitingClient();
    await expect.poll(() => client.status).toBe('ready');
    await expect.poll(() => client.set('{human-gate}:a', 'b')).toBe('OK');
  });
});
