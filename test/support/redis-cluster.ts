import { Redis } from 'ioredis';
import { vi } from 'vitest';
import { freePort } from './free-port.ts';
import { startRedis } from './redis.ts';

/** Three primaries on loopback. */
export async function startRedisCluster() {
  const busPorts = [await freePort(), await freePort(), await freePort()];
  const nodes = await Promise.all(
    busPorts.map((port) => startRedis(['--cluster-enabled', 'yes', '--cluster-port', `${port}`])),
  );
  const clients = nodes.map(({ url }) => new Redis(url));
  const bounds = [0, 5461, 10_922, 16_384];
  for (const [index, client] of clients.entries()) {
    await client.call('CLUSTER', 'ADDSLOTSRANGE', bounds[index]!, bounds[index + 1]! - 1);
    await client.call('CLUSTER', 'MEET', '127.0.0.1', nodes[0]!.port, busPorts[0]!);
  }
  await vi.waitUntil(
    async () =>
      (await Promise.all(clients.map((client) => client.cluster('INFO')))).every((info) =>
        info.includes('cluster_state:ok'),
      ),
    { timeout: 60_000 },
  );
  for (const client of clients) client.disconnect();
  return { url: nodes[0]!.url, stop: () => Promise.all(nodes.map((node) => node.stop())) };
}
