import { vi } from 'vitest';
import { freePort } from './free-port.ts';
import { SYNC_AT_ONCE } from './redis-replicas.ts';
import { startRedis, type RedisServer } from './redis.ts';

const PATIENCE = { timeout: 60_000 };

async function startNode(settings: string[] = []) {
  const busPort = await freePort();
  const cluster = ['--cluster-enabled', 'yes', '--cluster-port', `${busPort}`];
  return { ...(await startRedis([...cluster, ...SYNC_AT_ONCE, ...settings])), busPort };
}

const untilAll = (nodes: RedisServer[], command: [string, string], holds: (answer: string) => boolean) =>
  vi.waitUntil(
    async () => (await Promise.all(nodes.map((node) => node.call(...command)))).map(String).every(holds),
    PATIENCE,
  );

/** Three primaries on loopback. */
export async function startRedisCluster() {
  const nodes = await Promise.all([startNode(), startNode(), startNode()]);
  const [first] = nodes;
  const bounds = [0, 5461, 10_922, 16_384];
  for (const [index, node] of nodes.entries()) {
    await node.call('CLUSTER', 'ADDSLOTSRANGE', bounds[index]!, bounds[index + 1]! - 1);
    await node.call('CLUSTER', 'MEET', '127.0.0.1', first.port, first.busPort);
  }
  await untilAll(nodes, ['CLUSTER', 'INFO'], (info) => info.includes('cluster_state:ok'));

  /** Gives the primary that holds this key a replica, which every node knows of. */
  async function replicate(key: string) {
    const slot = Number(await first.call('CLUSTER', 'KEYSLOT', key));
    const primary = nodes[bounds.findLastIndex((bound) => bound <= slot)]!;
    const id = String(await primary.call('CLUSTER', 'MYID'));
    const replica = await startNode();
    for (const { port, busPort } of nodes) await replica.call('CLUSTER', 'MEET', '127.0.0.1', port, busPort);
    nodes.push(replica);
    await vi.waitFor(() => replica.call('CLUSTER', 'REPLICATE', id), PATIENCE);
    await untilAll(nodes, ['CLUSTER', 'NODES'], (known) => known.includes(`slave ${id}`));
    await untilAll([primary], ['INFO', 'replication'], (info) => info.includes('state=online'));
    return { primary, replica };
  }

  async function stop() {
    await Promise.all(nodes.map((node) => node.stop()));
  }

  return { url: first.url, replicate, stop };
}
