import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { INDEX } from '../../src/gate/review/indexes.ts';
import { verifyStore } from '../../src/operations/audit-verify.ts';
import { exportStore, importStore } from '../../src/operations/backup.ts';
import { draft } from '../api/described-api.ts';
import { onBothStores } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { mail, openStore, startHistory } from './history.ts';

async function startBackedUp() {
  const source = await startHistory();
  const claimed = await source.review({ verdict: 'approve' });
  await source.gate.claim(claimed, draft);
  const pending = await source.review(undefined, { key: 'k' }, mail);
  const view = source.people.presented[1]!;
  const token = (await source.people.desk().link(view, source.people.person('ana'))).split('/').at(-1)!;
  await source.store.records.put('reviewer:bo', 'hash', { ttl: 3_600_000 });
  const path = join(scratchFolder(), 'backup.jsonl');
  await exportStore(source.store, path);
  return { source, claimed, pending, view, token, path };
}

onBothStores((freshStore) => {
  test('a moved gate keeps its links, keys, claims, attachments and audit, and sends nothing again', async () => {
    const { source, claimed, pending, token, path } = await startBackedUp();
    await source.runtime.close();
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(readdirSync(dirname(path))).toEqual(['backup.jsonl']);

    const { config } = freshStore();
    const store = await openStore(config);
    await store.records.put('secret', 'made by an earlier start');
    expect(await importStore(store, path)).toMatchObject({ reviews: 2, pending: 1, alreadyThere: 0 });
    expect(await store.records.list('reviewer:')).toMatchObject([
      { value: 'hash', expiresAt: expect.any(Number) },
    ]);

    const { gate, people } = await startHistory(config);
    expect(await gate.open(mail, 'all', 'desk:a', { key: 'k' })).toMatchObject({ id: pending });
    const { view, person } = (await people.desk().follow(token))!;
    await people.answer(view, person, { verdict: 'approve' });
    expect(await gate.wait(pending)).toMatchObject({ approved: true, content: mail });
    await expect(gate.claim(claimed, draft)).rejects.toMatchObject({ code: 'already-claimed' });
    expect(people.presented).toEqual([]);
    expect((await verifyStore(store)).flaws).toEqual([]);
  });

  test('a shared attachment is in a backup once, and every review gets it back', async () => {
    const { review, store } = await startHistory(freshStore().config);
    const brochure = { content: Buffer.alloc(300_000, 'brochure') };
    const drafts = ['a', 'b', 'c'].map((own) => ({
      ...draft,
      attachments: [brochure, { content: Buffer.from(own) }],
    }));
    const ids: string[] = [];
    for (const content of drafts) ids.push(await review({ verdict: 'approve' }, {}, content));
    const path = join(scratchFolder(), 'backup.jsonl');
    await exportStore(store, path);
    expect(statSync(path).size).toBeLessThan(2 * brochure.content.length);

    const moved = await startHistory(freshStore().config);
    await importStore(moved.store, path);
    // The first line's review is there already, and gives its bytes to the one that is missing.
    await moved.store.remove((await moved.store.read(ids[0]!))!);
    expect(await importStore(moved.store, path)).toMatchObject({ reviews: 1, alreadyThere: 2 });
    for (const [index, id] of ids.entries())
      expect((await moved.gate.wait(id)).content).toEqual(drafts[index]);
  });
});

test('importing again adds what is missing, and undoes no decision or revocation', async () => {
  const { source, claimed, pending, view, path } = await startBackedUp();
  const { store, people, gate } = source;
  await people.answer(view, 'ana', { verdict: 'reject' });
  await store.records.delete('reviewer:bo');
  await store.remove((await store.read(claimed))!);

  expect(await importStore(store, path)).toEqual({
    reviews: 1,
    pending: 0,
    records: 0,
    alreadyThere: 1,
    otherRecordsLeftOut: 1,
  });
  expect(await gate.get(pending)).toMatchObject({ status: 'rejected' });
  expect(await store.records.get('reviewer:bo')).toBeUndefined();
});

test('a cut-off, damaged, newer or foreign file is refused before anything is written', async () => {
  const { path } = await startBackedUp();
  const whole = readFileSync(path, 'utf8');
  const store = await openStore();
  const cases: [string, string][] = [
    [whole.slice(0, whole.lastIndexOf('{')), 'cut off'],
    [whole.slice(0, -200), 'cut off'],
    [whole.replace('40% off', '90% off'), 'checksum'],
    [whole + whole, 'damaged'],
    [whole.replace(/"format":\d+/, '"format":99'), 'Upgrade'],
    ['', 'not a backup'],
    ['{"name":"other"}', 'not a backup'],
  ];
  for (const [text, cause] of cases) {
    writeFileSync(path, text);
    await expect(importStore(store, path)).rejects.toThrow(cause);
  }
  expect([await store.count(INDEX.reviews()), await store.records.list('')]).toEqual([0, []]);

  writeFileSync(path, `\ufeff${whole.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect(await importStore(store, path)).toMatchObject({ reviews: 2 });
});

test("a store with another gate's reviews, or with older copies of these, is refused", async () => {
  const { source, view, path } = await startBackedUp();
  const other = await startHistory();
  await other.review();
  await expect(importStore(other.store, path)).rejects.toThrow("another gate's reviews");

  const store = await openStore();
  await importStore(store, path);
  await source.people.answer(view, 'ana', { verdict: 'reject' });
  await exportStore(source.store, path);
  await expect(importStore(store, path)).rejects.toThrow('clashes');
});
