import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedStore } from '../../../queue/embedded/store.ts';
import { takeByReview } from '../../../src/bot/email/by-review.ts';
import { SILENT } from '../../../src/gate/log.ts';
import { writeRecord } from '../../../src/gate/records.ts';
import { scratchFolder } from '../../support/scratch.ts';

/** One reply to each of these reviews, each under a reply key of its own. */
async function repliesTo(...reviews: string[]) {
  const store = openEmbeddedStore(scratchFolder(), SILENT);
  onTestFinished(() => store.close());
  const batch = await Promise.all(
    reviews.map(async (id, index) => {
      const key = `${index}`.repeat(24);
      await writeRecord(store.records, `mail:reply:${key}`, { id });
      const raw = Buffer.from(`From: kim@client.example\r\nTo: reviews+${key}@acme.example\r\n\r\nApproved`);
      return { cursor: { uidValidity: '1', uid: index + 1 }, receivedAt: 0, raw };
    }),
  );
  return (take: Parameters<typeof takeByReview>[2]) =>
    takeByReview({ desk: { records: store.records } } as any, batch, take);
}

test('a slow reply holds up later ones to its review, and none to another', async () => {
  const takeAll = await repliesTo('first', 'first', 'second');
  const done: number[] = [];
  await takeAll(async (_message, { cursor: { uid } }) => {
    if (uid === 1) await expect.poll(() => done).toContain(3);
    done.push(uid);
  });
  expect(done).toEqual([3, 1, 2]);
});

test('a failure stops its own review’s replies, and is thrown once the others are done', async () => {
  const takeAll = await repliesTo('first', 'first', 'second');
  const done: number[] = [];
  const taking = takeAll(async (_message, { cursor: { uid } }) => {
    if (uid === 1) throw new Error('The store is down.');
    await new Promise(setImmediate);
    done.push(uid);
  });
  await expect(taking).rejects.toThrow('The store is down.');
  expect(done).toEqual([3]);
});
