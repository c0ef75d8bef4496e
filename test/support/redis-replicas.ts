import { setTimeout as delay } from 'node:timers/promises';
import { startRedis, type RedisServer } from './redis.ts';

/** A replica is synced at once, and not after Redis's usual wait for others. */
export const SYNC_AT_ONCE = ['--repl-diskless-sync-delay', '0'];

/** Makes one server the replica of the other, and resolves once the primary counts it. */
export async function follow(replica: RedisServer, primary: RedisServer) {
  await replica.call('REPLICAOF', '127.0.0.1', primary.port);
  for (let tries = 0; tries < 1200; tries++) {
    const [own, other] = await Promise.all([replica, primary].map((one) => one.call('INFO', 'replication')));
    if (/master_link_status:up/.test(String(own)) && /state=online/.test(String(other))) return;
    await delay(50);
  }
  throw new Error('The replica did not sync.');
}

export async function startRedisPair() {
  const [primary, replica] = await Promise.all([startRedis(SYNC_AT_ONCE), startRedis(SYNC_AT_ONCE)]);
  await follow(replica, primary);
  return { primary, replica, stop: () => primary.stop().then(replica.stop) };
}
