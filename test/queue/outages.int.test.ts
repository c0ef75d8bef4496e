import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openDatabase, type Database } from '../../queue/embedded/database.ts';
import { openLane } from '../../queue/redis/lane.ts';
import { freePort } from '../support/free-port.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { lacks } from '../support/programs.ts';
import { startRedis } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';
import Sqlite from 'libsql';

describe.skipIf(lacks('redis'))('Redis', () => {
  async function privateRedis(settings: string[] = []) {
    const redis = await startRedis(settings);
    const client = new Redis(redis.url, { lazyConnect: true }).on('error', () => {});
    onTestFinished(async () => {
      client.disconnect();
      await redis.stop();
    });
    return { redis, client };
  }

  test('set but down is an error that names it without its password, never a switch to the embedded store', async () => {
    const [port, dataDir] = [await freePort(), join(scratchFolder(), 'store')];
    const error = await startGate({ redisUrl: `redis://:hunter2@127.0.0.1:${port}`, dataDir })
      .open('Draft', 'all', 'inbox')
      .catch((thrown) => thrown);
    expect(error).toMatchObject({
      code: 'store-unavailable',
      message: expect.stringContaining(`127.0.0.1:${port}`),
    });
    expect(error.message).not.toContain('hunter2');
    expect(statSync(dataDir, { throwIfNoEntry: false })).toBeUndefined();
  });

  test('a wait outlives kill -9 of Redis, and a call during the outage fails', async () => {
    const { redis } = await privateRedis();
    const people = deskChannel();
    const gate = startGate({ redisUrl: redis.url, channels: [people.channel] });
    const asking = gate.humanGate('Draft', 'all', 'desk:a');
    const view = await people.next();
    await redis.kill();
    await expect(gate.get(view.id)).rejects.toMatchObject({ code: 'store-unavailable' });

    await redis.restart();
    await expect
      .poll(() => people.answer(view, 'ana', { id: 'click', verdict: 'approve' }))
      .toMatchObject({ accepted: true });
    expect((await asking).approved).toBe(true);
    await expect.poll(() => people.updated).toMatchObject([{ status: 'approved' }]);
  });

  test("losing all of BullMQ's keys loses no deadline", async () => {
    const { redis, client } = await privateRedis();
    const people = deskChannel();
    const gate = startGate({ redisUrl: redis.url, channels: [people.channel] });
    const asking = gate.humanGate('Draft', 'all', 'desk:a', { timeout: '4s' }).catch((error) => error.code);
    await people.next();
    expect(await client.del(await client.keys('*:bull:*'))).toBeGreaterThan(0);
    expect(await asking).toBe('reviewer-timeout');
    expect(await client.xlen('{human-gate}:bull:deadlines:events')).toBeGreaterThan(0);
  });

  test('deliveries that start with their write skip BullMQ, and keep their leases for as long as they run', async () => {
    const { redis, client } = await privateRedis();
    const sending: (() => void)[] = [];
    const people = deskChannel({ present: () => new Promise<void>((resolve) => sending.push(resolve)) });
    const gate = startGate({ redisUrl: redis.url, channels: [people.channel] });
    await gate.open('Starts the workers', 'all', 'desk:a');
    await Promise.all(Array.from({ length: 19 }, () => gate.open('Draft', 'all', 'desk:a')));
    await expect.poll(() => sending).toHaveLength(20);

    const locks = await client.keys('*:running:deliver_*');
    expect(locks).toHaveLength(20);
    // At most the first, which was written before the workers ran.
    expect(await client.llen('{human-gate}:bull:deliveries-desk:active')).toBeLessThanOrEqual(1);
    // A renewal gives a lock its usual few seconds again.
    await Promise.all(locks.map((lock) => client.pexpire(lock, 3_600_000)));
    await expect
      .poll(async () => Math.max(...(await Promise.all(locks.map((lock) => client.pttl(lock))))))
      .toBeLessThan(60_000);
    for (const finish of sending) finish();
    await expect.poll(() => people.presented).toHaveLength(20);
  });

  test('workers that are behind get no more copies of their tickets', async () => {
    const { redis, client } = await privateRedis();
    const working = new Redis(redis.url, { maxRetriesPerRequest: null }).on('error', () => {});
    await client.connect();
    const lane = openLane('desk', {
      prefix: 'bull',
      skipVersionCheck: false,
      clients: { adding: client, working },
      adopt: () => {},
      run: async () => {},
      onError: () => {},
    });
    onTestFinished(() => lane.close().then(() => working.disconnect()));
    await lane.pause();
    const tickets = Array.from({ length: 512 }, (_, index) => ({ line: 'desk', job: `deliver_${index}` }));
    for (let sweep = 0; sweep < 6; sweep++) await lane.add(tickets);
    // The worker may have taken one ticket before it paused.
    expect(await client.llen('bull:desk:wait')).toBeOneOf([1023, 1024, 1535]);
  });

  test('an evicting policy is refused', async () => {
    const { redis } = await privateRedis(['--maxmemory-policy', 'allkeys-lru']);
    await expect(startGate({ redisUrl: redis.url }).list()).rejects.toMatchObject({
      code: 'invalid-config',
      message: expect.stringContaining('noeviction'),
    });
  });

  test('a store of a newer format is refused untouched', async () => {
    const { redis, client } = await privateRedis();
    await client.set('{human-gate}:format', '99');
    await expect(startGate({ redisUrl: redis.url }).open('Draft', 'all', 'inbox')).rejects.toThrow(
      'has format 99',
    );
    expect(await client.keys('*')).toEqual(['{human-gate}:format']);
  });

  test('a thousand waiters need no more connections than one', async () => {
    const { redis, client } = await privateRedis();
    const people = deskChannel();
    const gate = startGate({ redisUrl: redis.url, channels: [people.channel] });
    const connections = async () => ((await client.client('LIST')) as string).trim().split('\n').length;
    const first = gate.humanGate('Draft', 'all', 'desk:a');
    const view = await people.next();
    const waits = Array.from({ length: 1000 }, () => gate.wait(view.id));
    await gate.get(view.id);
    expect(await connections()).toBeLessThan(15);
    await people.answer(view, 'ana', { verdict: 'approve' });
    expect((await Promise.all([first, ...waits])).every(({ approved }) => approved)).toBe(true);
  });
});

describe('the embedded store', () => {
  test('is private to its user and ignores itself in git', async () => {
    const dataDir = join(scratchFolder(), 'store');
    await startGate({ dataDir }).list();
    expect([dataDir, join(dataDir, 'gate.db')].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
    expect(readFileSync(join(dataDir, '.gitignore'), 'utf8')).toBe('*\n');
  });

  test.each(['delete', 'wal'])(
    'of a newer format in %s mode, or damaged, is refused untouched',
    async (mode) => {
      const [newer, damaged] = [scratchFolder(), scratchFolder()];
      const sqlite = new Sqlite(join(newer, 'gate.db'));
      sqlite.exec(`PRAGMA user_version = 99; PRAGMA journal_mode = ${mode}`);
      sqlite.close();
      writeFileSync(join(damaged, 'gate.db'), 'not a database, and long enough to have a header'.repeat(9));

      for (const [dataDir, code] of [
        [newer, 'invalid-config'],
        [damaged, 'store-unavailable'],
      ] as const) {
        const before = readFileSync(join(dataDir, 'gate.db'));
        await expect(startGate({ dataDir }).open('Draft', 'all', 'inbox')).rejects.toMatchObject({ code });
        expect(readFileSync(join(dataDir, 'gate.db'))).toEqual(before);
      }
    },
  );

  const put = (database: Database, key: string) => database.run("INSERT INTO keys VALUES (?, '')", key);
  const keys = (database: Database) => database.all<{ key: string }>('SELECT key FROM keys ORDER BY key');

  test.each([
    ['a read', 'BEGIN EXCLUSIVE', keys],
    ['a write', 'BEGIN IMMEDIATE', (database: Database) => put(database, 'refused')],
    ['a commit', 'BEGIN; SELECT * FROM keys', (database: Database) => put(database, 'refused')],
  ])('works again for everyone after %s gave up on a lock', (_what, lock, attempt) => {
    const database = openDatabase(scratchFolder());
    const sibling = new Sqlite(database.path);
    onTestFinished(() => {
      database.close();
      sibling.close();
    });
    database.all('PRAGMA busy_timeout = 1');
    sibling.exec(lock);
    expect(() => attempt(database)).toThrow('database is locked');
    sibling.exec('COMMIT');

    expect(keys(database)).toEqual([]);
    put(database, 'alone');
    sibling.exec("INSERT INTO keys VALUES ('sibling', '')");
    database.transaction(() => put(database, 'together'));
    expect(sibling.prepare('SELECT key FROM keys').pluck().all()).toEqual(['alone', 'sibling', 'together']);
  });
});
