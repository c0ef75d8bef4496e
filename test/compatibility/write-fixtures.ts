// Run once for each new store format: npx tsx test/compatibility/write-fixtures.ts
// The fixtures of a released format are never written again.
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { openRuntime } from '../../src/app/runtime.ts';
import { FORMAT } from '../../src/gate/review/state.ts';
import {
  createGate,
  type Desk,
  type GateConfig,
  type ReviewOptions,
  type ReviewView,
  type Submission,
} from '../../src/index.ts';
import { exportStore } from '../../src/operations/backup.ts';
import { startRedis } from '../support/redis.ts';

const folder = join(import.meta.dirname, 'fixtures', `format-${FORMAT}`);
const save = (name: string, value: unknown) =>
  writeFileSync(join(folder, name), `${JSON.stringify(value, undefined, 1)}\n`);

async function fill(config: GateConfig) {
  let desk!: Desk;
  let presented!: (view: ReviewView) => void;
  const channel = {
    name: 'desk',
    accepts: (address: string) => address === 'desk:a',
    connect: (given: Desk) => void (desk = given),
    present: async (view: ReviewView) => presented(view),
  };
  const gate = createGate({ ...config, port: 0, publicUrl: 'http://127.0.0.1', channels: [channel] });
  const person = (id: string) => ({ id, name: id, channel: 'desk' });

  async function review(content: string | object, options: ReviewOptions, act: Partial<Submission>) {
    const shown = new Promise<ReviewView>((resolve) => (presented = resolve));
    await gate.open(content, 'all', 'desk:a', { timeout: 0, ...options });
    const view = await shown;
    await desk.submit(view, { id: 'click', person: person('ana'), seen: view.seen, ...act });
    return view;
  }

  const claimed = await review('40% off 🎉', { key: 'offer' }, { verdict: 'approve', content: '15% off 🎉' });
  await gate.claim(claimed.id, '15% off 🎉');
  const objected = await review(
    'Revenue doubles.',
    { campaign: 'spring' },
    { comments: [{ severity: 'blocker', text: 'No source.' }] },
  );
  const mail = {
    to: 'sam@example.com',
    attachments: [{ filename: 'a.bin', content: Buffer.from([0, 255]) }],
  };
  const pending = await review(mail, { quorum: 2, locked: ['/to'] }, { verdict: 'approve' });
  await gate.humanGate('Lost.', 'all', 'nowhere').catch(() => {});

  const token = (await desk.link(pending, person('bo'))).split('/r/')[1];
  const expected = {
    reviews: (await gate.list()).items,
    claimed: claimed.id,
    objected: objected.id,
    pending: pending.id,
    token,
  };
  await gate.close();
  return expected;
}

/** As plain commands, which any version of Redis or Valkey can load. Values are base64. */
async function dump(client: Redis) {
  const commands: string[][] = [];
  for (const key of (await client.keys('*')).filter((name) => !name.includes(':bull:')).toSorted()) {
    const read = {
      string: async () => ['SET', [(await client.getBuffer(key))!]],
      list: async () => ['RPUSH', await client.lrangeBuffer(key, 0, -1)],
      hash: async () => ['HSET', Object.entries(await client.hgetallBuffer(key)).flat()],
      zset: async () => ['ZADD', (await client.zrange(key, 0, '-1', 'WITHSCORES')).toReversed()],
    }[(await client.type(key)) as 'string'];
    const [command, values] = (await read()) as [string, Buffer[]];
    commands.push([command, key, ...values.map((value) => Buffer.from(value).toString('base64'))]);
  }
  return commands;
}

mkdirSync(folder);
const dataDir = mkdtempSync(join(tmpdir(), 'human-gate-'));
save('embedded.expected.json', await fill({ redisUrl: '', url: '', dataDir }));
copyFileSync(join(dataDir, 'gate.db'), join(folder, 'gate.db'));
const runtime = await openRuntime({ config: { dataDir }, environment: {}, listens: false });
await runtime.desk.storeId();
await exportStore(runtime.core.store, join(folder, '..', 'backups', `format-${FORMAT}.jsonl`));
await runtime.close();
rmSync(dataDir, { recursive: true });

const redis = await startRedis();
const client = new Redis(redis.url);
save('redis.expected.json', await fill({ redisUrl: redis.url, url: '' }));
save('redis.json', await dump(client));
client.disconnect();
await redis.stop();
