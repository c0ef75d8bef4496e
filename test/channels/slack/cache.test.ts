import { expect, onTestFinished, test, vi } from 'vitest';
import { cached } from '../../../src/channels/slack/cache.ts';

test.each([60_000, Infinity])('callers share one lookup, even of undefined (ttl %d)', async (ttl) => {
  const lookUp = vi.fn(async () => undefined);
  const find = cached(ttl, lookUp);
  expect([...(await Promise.all([find('a'), find('a')])), await find('a')]).toEqual(Array(3).fill(undefined));
  expect(lookUp.mock.calls).toEqual([['a']]);
});

test('an expired result is looked up again, and neither it nor an error is kept', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const lookUp = vi.fn().mockResolvedValueOnce('old').mockRejectedValueOnce(new Error('down'));
  const find = cached(1000, lookUp.mockResolvedValue('new'));

  expect(await find('a')).toBe('old');
  vi.advanceTimersByTime(999);
  expect(await find('a')).toBe('old');
  vi.advanceTimersByTime(2);
  await expect(find('a')).rejects.toThrow('down');
  expect(await find('a')).toBe('new');
});

test('more lookups at once than the cache holds all get their result', async () => {
  const keys = Array.from({ length: 5100 }, (_, index) => String(index));
  const find = cached(Infinity, async (key) => key);
  expect(await Promise.all(keys.map((key) => find(key)))).toEqual(keys);
});
