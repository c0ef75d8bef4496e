import { expect, test } from 'vitest';
import { draftFor } from '../gate/campaign/outreach.ts';
import { deskChannel } from '../support/gate.ts';
import { startService } from '../support/service.ts';

async function all<T>(outcomes: AsyncIterable<T>) {
  const list: T[] = [];
  for await (const outcome of outcomes) list.push(outcome);
  return list;
}

test('through a service, each of 200 results reaches its own draft', async () => {
  const people = deskChannel();
  const gate = (await startService({ channels: [people.channel] })).client();
  const drafts = Array.from({ length: 200 }, (_, index) => draftFor(`N${index}`));
  const outcomes = all(gate.reviewAll(drafts, 'all', 'desk:sales', { campaign: 'spring' }));
  await expect.poll(() => people.presented.length).toBe(200);
  for (const view of people.presented.toReversed()) {
    const content = view.content as (typeof drafts)[number];
    await people.answer(view, 'ana', { verdict: 'approve', content: { ...content, subject: content.to } });
  }
  const sorted = (await outcomes).toSorted((a, b) => a.index - b.index);
  expect(sorted.map(({ result }) => result?.content)).toEqual(
    drafts.map((one) => ({ ...one, subject: one.to })),
  );
  expect(sorted.every(({ draft, index }) => draft === drafts[index])).toBe(true);
});
