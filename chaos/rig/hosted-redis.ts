import { follow, startRedisPair } from '../../test/support/redis-replicas.ts';
import type { RedisServer } from '../../test/support/redis.ts';
import { startProxy, type Proxy } from './proxy.ts';

/** A primary and its replica behind one address, as a host offers them. */
export interface HostedRedis {
  proxy: Proxy;
  primary(): RedisServer;
  /** Kills the primary, and starts it again with its data after `pause`. */
  restart(pause: () => Promise<void>): Promise<void>;
  /** Promotes the replica. The old primary takes writes until `pause` ends, and they are all lost. */
  failOver(old: 'killed' | 'demoted', pause: () => Promise<void>): Promise<void>;
}

export async function startHostedRedis(onClose: (close: () => unknown) => void): Promise<HostedRedis> {
  const pair = await startRedisPair();
  onClose(pair.stop);
  let { primary, replica } = pair;
  const proxy = await startProxy(() => [primary.port]);
  onClose(proxy.close);

  return {
    proxy,
    primary: () => primary,
    async restart(pause) {
      await primary.kill();
      await pause();
      await primary.restart();
      await follow(replica, primary);
    },
    async failOver(old, pause) {
      await replica.call('REPLICAOF', 'NO', 'ONE');
      await pause();
      [primary, replica] = [replica, primary];
      if (old === 'killed') await replica.kill().then(replica.restart);
      await follow(replica, primary);
    },
  };
}
