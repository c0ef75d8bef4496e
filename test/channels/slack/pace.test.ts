import { expect, test, vi } from 'vitest';
import { createPace } from '../../../src/channels/slack/pace.ts';

test('after a short burst a channel has to wait, and other channels do not', async () => {
  const pace = createPace(1 / 3600, new AbortController().signal);
  for (const _post of [1, 2, 3]) await pace.takeTurn({ channel: 'C1', maxWait: 0 });
  expect(() => pace.checkRoom({ channel: 'C1' })).toThrow('waiting for its turn');
  const fault = await pace.takeTurn({ channel: 'C1', maxWait: 1000 }).catch((error) => error);
  expect(fault.permanent).toBe(false);
  expect(fault.retryAfter).toBeGreaterThan(3_000_000);
  await expect(pace.takeTurn({ channel: 'C2', maxWait: 0 })).resolves.toBeUndefined();
});

test('a quiet key goes ahead of a backlog once, and the backlog makes up for that post', async () => {
  const pace = createPace(1 / 3600, new AbortController().signal);
  for (const _post of [1, 2, 3]) await pace.takeTurn({ channel: 'C1', maxWait: 0, owner: 'busy' });
  await pace.takeTurn({ channel: 'C1', maxWait: 0, owner: 'quiet' });
  for (const owner of ['busy', 'quiet', 'third'])
    expect(
      (await pace.takeTurn({ channel: 'C1', maxWait: 0, owner }).catch((error) => error)).retryAfter,
    ).toBeGreaterThan(7_000_000);
});

test('a key with no turn booked gets one, when a backlog has booked all that it may', async () => {
  const stopping = new AbortController();
  const pace = createPace(1 / 2, stopping.signal);
  vi.useFakeTimers({ toFake: ['performance'] });
  const posts = ['busy', 'busy', 'busy', 'busy', 'busy', 'busy', 'other', 'other', 'other'].map((owner) =>
    pace.takeTurn({ channel: 'C1', maxWait: 4000, owner }).then(
      () => 'now',
      (error) => (error.retryAfter ? 'refused' : 'booked'),
    ),
  );
  vi.useRealTimers();
  stopping.abort();
  expect((await Promise.all(posts)).join(' ')).toBe('now now now booked booked refused now booked refused');
});
