// Counts what an idle service sends to Redis: npx tsx bench/idle.ts
import { setTimeout as delay } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { openRuntime } from '../src/app/runtime.ts';
import { startSandbox } from '../src/sandbox/index.ts';
import { startRedis } from '../test/support/redis.ts';

const SETTLE = 5000;
const SECONDS = 120;

async function measure(channels: string, environment: Record<string, string | undefined>): Promise<void> {
  const redis = await startRedis();
  const runtime = await openRuntime({ config: { redisUrl: redis.url, port: 0 }, environment, serving: true });
  await Promise.all([runtime.startListening(), runtime.startWorkers()]);
  await delay(SETTLE);

  const sources: string[] = [];
  const monitor = await new Redis(redis.url, { lazyConnect: true }).monitor();
  monitor.on('monitor', (_time, _command, source: string) => sources.push(source));
  await delay(SECONDS * 1000);
  monitor.disconnect();

  const rate = ({ length }: string[]): string => (length / SECONDS).toFixed(2);
  const sent = sources.filter((source) => source !== 'lua');
  console.log(`${channels}: ${rate(sent)} commands a second, or ${rate(sources)} with those inside scripts`);
  await runtime.close();
  await redis.stop();
}

const sandbox = await startSandbox({ mode: 'socket', imapPort: 0 });
await Promise.all([
  measure('Inbox', {}),
  measure('Inbox, Slack and mail', { ...sandbox.env, IMAP_URL: sandbox.mail.imapUrl }),
]);
await sandbox.close();
