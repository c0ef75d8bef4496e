import { join } from 'node:path';
import { Redis } from 'ioredis';
import Sqlite from 'libsql';
import { expect, onTestFinished, test } from 'vitest';
import { goesToLeaver } from '../../src/gate/cover/leavers.ts';
import { readersInForce } from '../../src/gate/policy/readers-in-force.ts';
import { readRecord } from '../../src/gate/records.ts';
import { EMPTIED_AT, restoreSharedValues, sharedValue } from '../../src/gate/shared-values.ts';
import { exportAudit } from '../../src/operations/audit-export.ts';
import { verifyStore } from '../../src/operations/audit-verify.ts';
import { exportStore, importStore } from '../../src/operations/backup.ts';
import { checkForDamage, removeDamagedRecord, removeDamagedReview } from '../../src/operations/damaged.ts';
import { prune } from '../../src/operations/retention.ts';
import { findings } from '../support/findings.ts';
import { onBothStores } from '../support/gate.ts';
import { lacks } from '../support/programs.ts';
import { startRedis } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';
import { damage, GARBLED } from './damage.ts';
import { openStore, startHistory } from './history.ts';

const backupFile = () => join(scratchFolder(), 'backup.jsonl');

onBothStores((freshStore) => {
  test.each([
    ['state', 'bytes that are not text', GARBLED],
    ['state', 'JSON of another shape', Buffer.from('{"format":2,"body":"Private"}')],
    ['event', 'bytes that are not text', GARBLED],
  ] as const)('a review whose %s is %s is named, skipped and can be removed', async (part, _what, bytes) => {
    const { config } = freshStore();
    const { review, gate, store, runtime, logs } = await startHistory(config);
    const [first, id, last] = [await review(), await review(undefined, { key: 'offer' }), await review()];
    const earlier = backupFile();
    await exportStore(store, earlier);
    await damage(config, part, id, bytes);
    const named = expect.stringContaining(`human-gate remove-damaged ${id}`);

    if (part === 'state') {
      expect(await gate.list({ limit: 1 })).toMatchObject({
        items: [{ id: last }],
        next: last,
        damaged: [id],
      });
      expect(await gate.list({ cursor: last })).toMatchObject({ items: [{ id: first }], next: null });
      expect((await runtime.desk.list({ channel: 'desk', waiting: true })).items).toHaveLength(2);
      expect(logs.filter(({ msg }) => msg === 'review skipped')).toMatchObject([{ review: id }]);
    }
    await expect(runtime.reviewsFor({}).events(id)).rejects.toMatchObject({ message: named });
    expect(await exportStore(store, backupFile())).toMatchObject({ reviews: 2, skipped: [named] });
    expect(await verifyStore(store)).toMatchObject({ reviews: 3, flaws: [{ review: id, detail: named }] });
    const lines = [];
    for await (const line of exportAudit(runtime.core, {})) lines.push(line);
    expect(lines.at(-1)).toMatchObject({ events: 4, damaged: [id] });
    expect(await prune(store, { maxBytes: 1e9 }, Date.now())).toMatchObject({ pruned: 0 });
    expect(await findings(config)).toMatch(new RegExp(`^fail stored reviews: .*remove-damaged ${id}`, 'm'));
    expect(JSON.stringify(logs)).not.toContain('Private');

    await expect(removeDamagedReview(store, first)).rejects.toThrow('is not damaged');
    await removeDamagedReview(store, id);
    await expect(removeDamagedReview(store, id)).rejects.toThrow('There is no review');
    expect(await store.count('all:pending')).toBe(2);
    expect(await findings(config)).toMatch(/^ok stored reviews: 2 reviews/m);
    expect(await importStore(store, earlier)).toMatchObject({ reviews: 1, alreadyThere: 2 });
    expect((await verifyStore(store)).flaws).toEqual([]);
  });

  test('a review whose state has vanished, or whose events are of another type, is named and can be removed', async () => {
    const { config } = freshStore();
    const { review, store } = await startHistory(config);
    const ids = [await review()];
    const earlier = backupFile();
    await exportStore(store, earlier);
    if (config.redisUrl) {
      ids.push(await review());
      const client = new Redis(config.redisUrl, { keyPrefix: `{${config.namespace}}:` });
      await Promise.all([client.del(`r:${ids[0]}`), client.set(`a:${ids[1]}`, 'text')]);
      client.disconnect();
    } else {
      const sqlite = new Sqlite(join(config.dataDir!, 'gate.db'));
      sqlite.exec('DELETE FROM reviews');
      sqlite.close();
    }
    expect((await verifyStore(store)).flaws.map((flaw) => flaw.review)).toEqual(ids);
    await expect(importStore(store, earlier)).rejects.toThrow(`remove-damaged ${ids[0]}`);
    for (const id of ids) await removeDamagedReview(store, id);
    expect(await store.count('all')).toBe(0);
    await importStore(store, earlier);
    expect(await verifyStore(store)).toMatchObject({ reviews: 1, flaws: [] });
  });

  test("a damaged review's job is paused and its wait fails, with neither quoting it", async () => {
    const { config } = freshStore();
    const { review, store, runtime, logs } = await startHistory(config);
    const id = await review();
    const before = (await store.read(id))!;
    await store.write([
      { before, after: { ...before, version: before.version + 1, deadline: Date.now() + 2000 }, entries: [] },
    ]);
    await damage(config, 'state', id, GARBLED);
    await expect(runtime.waiting.until(id)).rejects.toThrow(`Review ${id} is damaged`);
    await expect.poll(() => logs).toContainEqual(expect.objectContaining({ msg: 'job paused', review: id }));
    expect(JSON.stringify(logs)).not.toContain('Private');
  });

  test('a damaged record is named and can be removed, and a sound one cannot', async () => {
    const { config } = freshStore();
    const { store } = await startHistory(config);
    await store.records.put('mail:cursor:a', '{}');
    for (const sound of ['mail:cursor:a', 'store-id'])
      await expect(removeDamagedRecord(store, sound)).rejects.toThrow('is not damaged');

    await damage(config, 'record', 'mail:cursor:a', GARBLED);
    await expect(readRecord(store.records, 'mail:cursor:a')).rejects.toThrow(
      /^The record mail:cursor:a is damaged[^{]*$/,
    );
    await expect(exportStore(store, backupFile())).resolves.toMatchObject({
      skipped: [expect.stringContaining('--record mail:cursor:a')],
    });
    expect(await findings(config)).toMatch(/^fail stored reviews: .*remove-damaged --record mail:cursor:a/m);
    await removeDamagedRecord(store, 'mail:cursor:a');
    expect(await store.records.get('mail:cursor:a')).toBeUndefined();
  });

  test.each([
    ['store-id', '2b87'],
    ['secret', ''],
    ['api-key', 'hg_'],
    ['inbox:reviewer:ana', 'text'],
    ['inbox:reviewer:ana', '{}'],
    ['mail:cursor:host/user/INBOX', ''],
    ['slack:swept', 'null'],
    ['metrics', '{"reviews_opened_total":"3"}'],
  ])('doctor, export and remove-damaged agree that %s cannot be %j', async (key, value) => {
    const { config } = freshStore();
    const store = await openStore(config);
    await store.records.put(key, value);
    const named = expect.stringContaining(`remove-damaged --record ${key}`);
    expect(await checkForDamage(store)).toMatchObject([{ status: 'fail', detail: named }]);
    expect(await exportStore(store, backupFile())).toMatchObject({ records: 0, skipped: [named] });
    await removeDamagedRecord(store, key);
    expect(await checkForDamage(store)).toMatchObject([{ status: 'ok' }]);
  });

  test("a custom channel's text that only looks like JSON goes through a backup, and can be removed", async () => {
    const [store, other] = [await openStore(freshStore().config), await openStore(freshStore().config)];
    await store.records.put('pager:last', '[urgent] Refund');
    const file = backupFile();
    expect(await checkForDamage(store)).toMatchObject([{ status: 'ok' }]);
    expect(await exportStore(store, file)).toEqual({ reviews: 0, pending: 0, records: 1 });
    await importStore(other, file);
    expect(await other.records.get('pager:last')).toBe('[urgent] Refund');

    await removeDamagedRecord(store, 'pager:last');
    expect(await store.records.get('pager:last')).toBeUndefined();
  });

  test('a record of plain text is sound for doctor, export and remove-damaged', async () => {
    const store = await openStore(freshStore().config);
    const sound = {
      'mail:seen:a:b': '',
      'slack:campaign:a:C1:debtor': 'id:0',
      constructor: 'of a custom channel',
    };
    for (const [key, value] of Object.entries(sound)) {
      await store.records.put(key, value);
      await expect(removeDamagedRecord(store, key)).rejects.toThrow('is not damaged');
    }
    expect(await checkForDamage(store)).toMatchObject([{ status: 'ok' }]);
    expect(await exportStore(store, backupFile())).toEqual({ reviews: 0, pending: 0, records: 3 });
  });

  test.each(['store-id', 'secret', 'api-key'] as const)(
    'a running gate writes its %s back after damage or removal, and reports no emptied store',
    async (key) => {
      const { config } = freshStore();
      const { store, runtime, logs } = await startHistory(config);
      const value = await sharedValue(store.records, key);
      for (const isRemoved of [false, true]) {
        await damage(config, 'record', key, GARBLED);
        if (isRemoved) await removeDamagedRecord(store, key);
        await restoreSharedValues(store.records, runtime.core.log);
        expect(await store.records.get(key)).toBe(value);
      }
      expect(logs).toContainEqual({ msg: 'damaged record repaired', record: key });
      expect(await store.records.get(EMPTIED_AT)).toBeUndefined();
    },
  );

  test('a process never signs with a damaged secret', async () => {
    const store = await openStore(freshStore().config);
    await store.records.put('secret', '');
    await expect(sharedValue(store.records, 'secret')).rejects.toThrow('remove-damaged --record secret');
  });

  test('a damaged record that keeps someone out still does after a move to another store', async () => {
    const { config } = freshStore();
    const store = await openStore(config);
    for (const key of ['revoked:bo@example.com', 'readers:hr']) {
      await store.records.put(key, '[]');
      await damage(config, 'record', key, GARBLED);
    }
    const backup = backupFile();
    expect((await exportStore(store, backup)).savedDamaged).toHaveLength(2);

    const moved = await openStore(freshStore().config);
    await importStore(moved, backup);
    expect(await goesToLeaver(moved.records, 'bo@example.com')).toBe(true);
    expect((await readersInForce({ store: moved, currentPolicy: () => undefined })).get('hr')).toEqual([]);
    expect(await checkForDamage(moved)).toMatchObject([{ status: 'fail' }, { status: 'fail' }]);
  });

  test("removing the store's id does not let another gate's backup in", async () => {
    const [own, other] = [await startHistory(freshStore().config), await startHistory()];
    for (const gate of [own, other]) await gate.review();
    const backup = backupFile();
    await exportStore(other.store, backup);
    await own.runtime.desk.records.put('store-id', '{"x');
    await removeDamagedRecord(own.store, 'store-id');
    await expect(importStore(own.store, backup)).rejects.toThrow("another gate's reviews");
  });
});

test.skipIf(lacks('redis'))(
  'a record of the wrong Redis type is named, skipped and can be removed',
  async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const store = await openStore({ redisUrl: redis.url });
    await store.records.put('cursor', '{}');
    await redis.call('DEL', '{human-gate}:record:cursor');
    await redis.call('HSET', '{human-gate}:record:cursor', 'a', 'b');

    const named = expect.stringContaining('remove-damaged --record cursor');
    expect(await checkForDamage(store)).toMatchObject([{ status: 'fail', detail: named }]);
    expect(await exportStore(store, backupFile())).toMatchObject({ skipped: [named] });
    await removeDamagedRecord(store, 'cursor');
    expect(await checkForDamage(store)).toMatchObject([{ status: 'ok' }]);
  },
);
