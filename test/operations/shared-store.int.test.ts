import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { storedKey } from '../../src/api/keys.ts';
import { restoreSharedValues } from '../../src/gate/shared-values.ts';
import { exportStore, importStore } from '../../src/operations/backup.ts';
import { removeDamagedRecord } from '../../src/operations/damaged.ts';
import { findings } from '../support/findings.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { lacks } from '../support/programs.ts';
import { startRedis } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startService } from '../support/service.ts';
import { startHistory } from './history.ts';

test.skipIf(lacks('redis')).each(['restarts empty', 'is flushed'])(
  'after Redis %s, new links and the key outlive the service, and a backup restores the rest',
  async (how) => {
    const redis = await startRedis(['--appendonly', 'no']);
    onTestFinished(redis.stop);
    const config = { redisUrl: redis.url };
    const { review, people, store, runtime, logs } = await startHistory(config);
    async function newToken() {
      await review();
      return (await runtime.desk.link(people.presented.at(-1)!, people.person('ana'))).split('/r/')[1]!;
    }
    const [older, key, storeId] = [
      await newToken(),
      await storedKey(store.records),
      await runtime.desk.storeId(),
    ];
    await store.records.put('a-thread', 'kept');
    const backup = join(scratchFolder(), 'backup.jsonl');
    await exportStore(store, backup);

    if (how === 'is flushed') await redis.call('FLUSHALL');
    else {
      await redis.kill().then(redis.restart);
      await expect.poll(() => store.records.get('secret')).toBeDefined();
    }
    const newer = await newToken();
    expect(logs).toContainEqual({ msg: expect.stringContaining('the store was emptied') });
    await runtime.close();

    const { desk, core } = (await startHistory(config)).runtime;
    expect(await desk.follow(newer)).toBeDefined();
    expect([await storedKey(desk.records), await desk.storeId()]).toEqual([key, storeId]);
    expect(await findings(config)).toMatch(/^fail store history: .*human-gate import/m);

    await importStore(core.store, backup);
    expect(await desk.follow(older)).toBeDefined();
    expect(await desk.records.get('a-thread')).toBe('kept');
    expect(await findings(config)).not.toContain('store history');
  },
);

test('without a backup, the command that doctor names accepts the loss of a store', async () => {
  const dataDir = scratchFolder();
  const { core, desk } = (await startService({ dataDir })).runtime;
  await desk.records.delete('store-id');
  await restoreSharedValues(desk.records, core.log);
  const [, record] = /^fail store history: .*remove-damaged --record (\S+)$/m.exec(
    await findings({ dataDir }),
  )!;
  await removeDamagedRecord(core.store, record!);
  expect(await findings({ dataDir })).not.toContain('store history');
});

test.each([
  [{ secret: 'a-secret-of-its-own-0123' }, 'has another HUMAN_GATE_SECRET'],
  [{ channels: [deskChannel().channel] }, 'lacks the channel desk'],
])('a process that differs from the service is told, and doctor fails: %#', async (difference, cause) => {
  const dataDir = scratchFolder();
  const first = await startService({ dataDir });
  expect(await findings({ dataDir })).not.toContain('processes');
  expect(await findings({ dataDir, ...difference })).toMatch(new RegExp(`^fail processes: .*${cause}`, 'm'));

  const warned = once(process, 'warning');
  await startGate({ dataDir, ...difference }).open('Draft', 'all', 'inbox');
  expect(await warned).toMatchObject([{ message: expect.stringContaining(cause) }]);

  const second = await startService({ dataDir, ...difference });
  expect(second.logs).toContainEqual({ msg: 'settings differ', cause: expect.stringContaining(cause) });
  expect(await findings({ dataDir })).toMatch(/^fail processes: .*Give both the same settings/m);
  await second.runtime.close();
  expect(await findings({ dataDir })).not.toContain('processes');
  expect(JSON.stringify(await first.runtime.desk.records.list(''))).not.toContain('a-secret-of');
});
