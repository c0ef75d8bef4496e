import { expect, test } from 'vitest';
import { hashJson } from '../../src/gate/content/json.ts';
import { applyAndAudit } from '../../src/gate/review/audit.ts';
import type { ReviewEvent } from '../../src/gate/review/events.ts';
import { INDEX, scopedKey } from '../../src/gate/review/indexes.ts';
import { initialState } from '../../src/gate/review/initial-state.ts';
import type { Request, ReviewState } from '../../src/gate/review/state.ts';
import { groupPrefix, placeOf } from '../../src/gate/review/waiting-groups.ts';
import type { Change, Store } from '../../src/gate/store.ts';

export function opening(id: string, more: Partial<Request> = {}): Change {
  const content = 'NUL \0, quote " and 😀';
  const stages = [{ quorum: 1, routes: [{ address: 'desk:a', channel: 'desk' }] }];
  const request = { content, hash: hashJson(content), level: 'all' as const, maxRounds: 5, stages, ...more };
  const actor = { id: 'agent', name: 'agent', channel: 'agent' as const };
  const { state, events } = initialState(
    { id, request, actor, timeout: 3_600_000, internal: false, announce: [] },
    Date.now(),
  );
  const { state: after, entries } = applyAndAudit(state, events, Date.now());
  return { after, entries };
}

function changing(before: ReviewState, event: ReviewEvent = { type: 'ended', status: 'withdrawn' }): Change {
  const { state: after, entries } = applyAndAudit(before, [event], Date.now());
  return { before, after, entries };
}

const key = { name: 'k', fingerprint: 'f' };

/** What every store promises. `openTwo` gives two handles on one empty store, as two processes would have. */
export function storeContract(openTwo: () => Promise<[Store, Store]>) {
  test('a write stores the state, its audit, its bytes, its key and its indexes together', async () => {
    const [store, other] = await openTwo();
    const change = { ...opening('a', { key }), blobs: new Map([['digest', Buffer.from([0, 255])]]) };
    expect(await store.write([change])).toBe('written');
    expect(await other.read('a')).toEqual(change.after);
    expect(await other.entries('a')).toEqual(change.entries);
    expect(await other.blobs('a')).toEqual(change.blobs);
    expect((await other.findByKey(scopedKey(undefined, 'k')))?.id).toBe('a');
    expect(await other.count(INDEX.reviews({ status: 'pending' }))).toBe(1);
  });

  test('a group is counted and ordered by deadline, and loses a review that ends, is removed or is purged', async () => {
    const [store, other] = await openTwo();
    const changes = ['a', 'b', 'c', 'd'].map((id, age) => {
      const change = opening(id);
      return { ...change, after: { ...change.after, deadline: Date.now() + 3_600_000 - age * 60_000 } };
    });
    await store.write(changes);
    const [a, b, c, d] = changes.map(({ after }) => placeOf(after));
    const groups = (after = '') => other.waiting.groups(groupPrefix('desk'), after);
    await other.waiting.upgrade();
    expect(await groups()).toMatchObject([{ count: 4, first: d }]);
    expect(await groups(c)).toMatchObject([{ count: 2, first: b }]);
    expect(await other.waiting.places((await groups())[0]!.name, d!, 2)).toEqual([c, b]);
    expect([await groups(a), await other.waiting.groups(groupPrefix('des'), '')]).toEqual([[], []]);

    await store.write([changing(changes[3]!.after)]);
    await store.remove(changes[2]!.after);
    await store.purge('b');
    expect(await groups()).toMatchObject([{ count: 1, first: a }]);
  });

  test('of two writes on one version, one wins', async () => {
    const stores = await openTwo();
    const first = opening('a');
    await stores[0].write([first]);
    const results = await Promise.all(stores.map((store) => store.write([changing(first.after)])));
    expect(results.toSorted()).toEqual(['conflict', 'written']);
    expect(await stores[0].entries('a')).toHaveLength(2);
    expect(await stores[0].count(INDEX.reviews({ status: 'pending' }))).toBe(0);
  });

  test('a write that is refused in part leaves nothing behind', async () => {
    const [store] = await openTwo();
    const first = opening('a', { key });
    await store.write([first]);
    expect(await store.write([opening('b'), opening('c', { key })])).toBe('key-taken');
    expect(await store.write([opening('b'), opening('a')])).toBe('conflict');
    expect(await store.write([opening('b'), { ...changing(first.after), notAfter: Date.now() - 1 }])).toBe(
      'late',
    );
    expect(await store.page(INDEX.reviews(), { limit: 9 })).toEqual([first.after]);
  });

  test('pages go both ways from a cursor', async () => {
    const [store] = await openTwo();
    await store.write(['b', 'a', 'd', 'c'].map((id) => opening(id)));
    const ids = async (query: Parameters<Store['page']>[1]) =>
      (await store.page(INDEX.reviews(), query)).map(({ id }) => id).join('');
    expect([
      await ids({ limit: 3 }),
      await ids({ limit: 9, cursor: 'c' }),
      await ids({ limit: 2, cursor: 'a', ascending: true }),
    ]).toEqual(['dcb', 'ba', 'bc']);
  });

  test('removing takes the version that was read, with all that belongs to it', async () => {
    const [store] = await openTwo();
    const first = opening('a', { key });
    const second = changing(first.after);
    await store.write([first]);
    await store.write([second]);
    expect([await store.remove(first.after), await store.remove(second.after)]).toEqual([false, true]);
    expect([await store.read('a'), await store.entries('a'), await store.count(INDEX.reviews())]).toEqual([
      undefined,
      [],
      0,
    ]);
    expect(await store.write([opening('b', { key })])).toBe('written');
  });

  test("a watcher hears of another process's write, or that it may have missed one", async () => {
    const [store, other] = await openTwo();
    const first = opening('a');
    await store.write([first]);
    let seen: string | undefined;
    await other.watch(
      () =>
        void other.read('a').then(
          (state) => (seen = state?.status === 'withdrawn' ? state.status : seen),
          () => {},
        ),
    );
    await store.write([changing(first.after)]);
    await expect.poll(() => seen).toBe('withdrawn');
  });

  test('records keep any text, list by prefix and expire', async () => {
    const [{ records }, other] = await openTwo();
    expect([
      await records.put('a:1', 'x\0😀', { ifAbsent: true }),
      await other.records.put('a:1', 'y', { ifAbsent: true }),
    ]).toEqual([true, false]);
    await Promise.all([
      records.put('a:2', 'z', { ttl: 3_600_000 }),
      records.put('a:3', 'z', { ttl: 1 }),
      records.put('a:4', 'z'),
      records.put('b', 'z'),
    ]);
    await records.delete('a:4');
    await expect.poll(() => records.get('a:3')).toBeUndefined();
    expect(await other.records.list('a:')).toEqual([
      { key: 'a:1', value: 'x\0😀', expiresAt: undefined },
      { key: 'a:2', value: 'z', expiresAt: expect.any(Number) },
    ]);
  });

  test('a lease has one holder until it is given up or runs out', async () => {
    const [store, other] = await openTwo();
    expect([
      await store.lease('l', 'a', 60_000),
      await other.lease('l', 'b', 60_000),
      await store.lease('l', 'a', 60_000),
    ]).toEqual([true, false, true]);
    await store.lease('l', 'a', 0);
    expect(await other.lease('l', 'b', 1)).toBe(true);
    await expect.poll(() => store.lease('l', 'a', 60_000)).toBe(true);
  });

  test('work stays due until it is done, is shared between workers, and never runs beside itself', async () => {
    const stores = await openTwo();
    const ids = Array.from({ length: 20 }, (_, n) => `r${n}`);
    await stores[0].write(ids.map((id) => opening(id)));
    const runs = new Map<string, number>();
    const active = new Set<string>();
    const faults: string[] = [];

    for (const store of stores) {
      await store.work(['deliveries-desk'], async (id, name) => {
        if (active.has(id) || name !== 'deliver_0') faults.push(`${name} ${id}`);
        active.add(id);
        const state = (await store.read(id))!;
        runs.set(id, (runs.get(id) ?? 0) + 1);
        if (runs.get(id) === 3) await store.write([changing(state)]);
        active.delete(id);
        if (runs.get(id) === 1) throw new Error('a fault');
        return runs.get(id) === 2 ? Date.now() + 50 : undefined;
      });
    }
    await expect.poll(() => stores[0].count(INDEX.reviews({ status: 'withdrawn' }))).toBe(20);
    expect(faults).toEqual([]);
  });
}
