import { expect, onTestFinished, test, vi } from 'vitest';
import { prune } from '../../src/operations/retention.ts';
import { draft } from '../api/described-api.ts';
import { serveLocally } from '../api/local-server.ts';
import { onBothStores } from '../support/gate.ts';
import { startService } from '../support/service.ts';
import { startHistory } from './history.ts';

const DAY = 86_400_000;
const approve = { verdict: 'approve' } as const;
const object = {
  verdict: 'request-changes' as const,
  comments: [{ severity: 'blocker' as const, text: 'No.' }],
};

onBothStores((freshStore) => {
  test('age deletes ended reviews, but no pending one, key, claim, open objection or earlier round of those', async () => {
    const { review, gate, store } = await startHistory(freshStore().config);
    const settled = await review(object);
    const gone = [settled, await review(approve, { revises: settled }), await review({ verdict: 'reject' })];
    const [claimed, earlier] = [await review(approve), await review(object)];
    await gate.claim(claimed, draft);
    const kept = [
      claimed,
      earlier,
      await review(undefined, { revises: earlier }),
      await review(approve, { key: 'k' }),
      await review(object),
    ];

    expect(await prune(store, { age: 30 * DAY }, Date.now() + 29 * DAY)).toEqual({ pruned: 0, kept: 8 });
    await prune(store, { age: 30 * DAY }, Date.now() + 31 * DAY);
    expect((await gate.list()).items.map(({ id }) => id).toReversed()).toEqual(kept);
    for (const id of gone) expect(await store.entries(id)).toEqual([]);
  });

  test('a cap deletes the oldest, once they are a day old', async () => {
    const { review, gate, store } = await startHistory(freshStore().config);
    const large = (fill: string) => ({ ...draft, attachments: [{ content: Buffer.alloc(100_000, fill) }] });
    const ids = [
      await review(approve),
      await review(approve, {}, large('a')),
      await review(approve, {}, large('b')),
    ];
    const left = async () => (await gate.list()).items.map(({ id }) => id).toReversed();

    await prune(store, { maxReviews: 1, maxBytes: 1 }, Date.now());
    expect(await left()).toEqual(ids);
    await prune(store, { maxReviews: 2 }, Date.now() + 2 * DAY);
    expect(await left()).toEqual(ids.slice(1));
    await prune(store, { maxBytes: 150_000 }, Date.now() + 2 * DAY);
    expect(await left()).toEqual(ids.slice(2));
  });

  test('the size cap counts a shared attachment once, and the review that is kept still has it', async () => {
    const { review, gate, store } = await startHistory(freshStore().config);
    const large = { ...draft, attachments: [{ content: Buffer.alloc(100_000, 'a') }] };
    await review(approve, {}, large);
    const newest = await review(approve, {}, large);
    expect(await prune(store, { maxBytes: 150_000 }, Date.now() + 2 * DAY)).toEqual({ pruned: 0, kept: 2 });
    expect(await prune(store, { maxReviews: 1 }, Date.now() + 2 * DAY)).toEqual({ pruned: 1, kept: 1 });
    expect((await gate.wait(newest)).content).toEqual(large);
  });

  test('the service prunes when it starts, and spares a review whose webhook is still owed', async () => {
    const { config } = freshStore();
    const history = await startHistory(config);
    await history.review(approve);
    await history.runtime.close();

    const webhookUrl = await serveLocally((_request, _body, response) => response.writeHead(500).end());
    const failing = { ...config, webhookUrl, webhookSecret: 'A'.repeat(32), internalDomains: 'example.com' };
    const gate = (await startService(failing)).client();
    const { id } = await gate.open(draft, 'external');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + DAY / 2, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const { logs } = await startService({ ...failing, retentionAge: '1h' });
    await expect.poll(() => logs).toContainEqual({ msg: 'pruned', pruned: 1, kept: 1 });
    expect((await gate.list()).items).toMatchObject([{ id }]);
  });
});
