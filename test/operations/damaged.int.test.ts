import { join } from 'node:path';
import { Redis } from 'ioredis';
import Sqlite from 'libsql';
import { expect, test } from 'vitest';
import { readRecord } from '../../src/gate/records.ts';
import type { GateConfig } from '../../src/index.ts';
import { exportAudit } from '../../src/operations/audit-export.ts';
import { verifyStore } from '../../src/operations/audit-verify.ts';
import { exportStore, importStore } from '../../src/operations/backup.ts';
import { removeDamagedRecord, removeDamagedReview } from '../../src/operations/damaged.ts';
import { prune } from '../../src/operations/retention.ts';
import { findings } from '../support/findings.ts';
import { onBothStores } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startHistory } from './history.ts';

/** Overwrites a review's state, its first event or a record, behind the gate's back. */
async function damage(config: GateConfig, part: 'state' | 'event' | 'record', id: string, bytes: Buffer) {
  if (config.redisUrl) {
    const client = new Redis(config.redisUrl);
    const prefix = `{${config.namespace}}:`;
    if (part === 'event') await client.lset(`${prefix}a:${id}`, 0, bytes);
    else await client.set(`${prefix}${part === 'state' ? 'r' : 'record'}:${id}`, bytes);
    return client.disconnect();
  }
  const text = `CAST(x'${bytes.toString('hex')}' AS TEXT)`;
  const sqlite = new Sqlite(join(config.dataDir!, 'gate.db'));
  sqlite.exec(
    {
      state: `UPDATE reviews SET state = ${text} WHERE id = '${id}'`,
      event: `UPDATE entries SET entry = ${text} WHERE id = '${id}' AND seq = 1`,
      record: `UPDATE records SET value = ${text} WHERE key = '"${id}"'`,
    }[part],
  );
  sqlite.close();
}

const GARBLED = Buffer.from('{"body": Private\xff\xfe', 'latin1');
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
    await store.records.put('cursor', '{}');
    for (const sound of ['cursor', 'store-id'])
      await expect(removeDamagedRecord(store, sound)).rejects.toThrow('is not damaged');

    await damage(config, 'record', 'cursor', GARBLED);
    await expect(readRecord(store.records, 'cursor')).rejects.toThrow(/^The record cursor is damaged[^{]*$/);
    await expect(exportStore(store, backupFile())).resolves.toMatchObject({ reviews: 0 });
    expect(await findings(config)).toMatch(/^fail stored reviews: .*remove-damaged --record cursor/m);
    await removeDamagedRecord(store, 'cursor');
    expect(await store.records.get('cursor')).toBeUndefined();
  });
});
