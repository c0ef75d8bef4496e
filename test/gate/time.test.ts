import { getEventListeners, once } from 'node:events';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { holdLease } from '../../src/gate/time/lease.ts';
import { withSignal } from '../../src/gate/time/timeout.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const reasonOf = async (signal: AbortSignal) => {
  if (!signal.aborted) await once(signal, 'abort');
  return signal.reason;
};

test('a joined signal aborts with the reason of its source, whether that came before or after', async () => {
  const source = new AbortController();
  const signals = [undefined, new AbortController().signal, source.signal];
  const waiting = withSignal({ signals }, reasonOf);
  source.abort('closed');
  expect([await waiting, await withSignal({ signals }, reasonOf)]).toEqual(['closed', 'closed']);
});

test('a joined signal times out, and leaves no listener or timer behind', async () => {
  const { signal } = new AbortController();
  const waiting = withSignal({ signals: [signal], limit: 1000 }, reasonOf);
  vi.advanceTimersByTime(1000);
  expect(await waiting).toMatchObject({ name: 'TimeoutError' });

  await withSignal({ signals: [signal], limit: 1000 }, async () => {});
  expect([getEventListeners(signal, 'abort'), vi.getTimerCount()]).toEqual([[], 0]);
});

test('a lease is renewed by its holder, even after a failed renewal, until it is released', async () => {
  const lease = vi.fn().mockResolvedValueOnce(true).mockRejectedValueOnce(new Error('down'));
  const release = await holdLease({ lease: lease.mockResolvedValue(true) }, 'job', 1000);
  await vi.advanceTimersByTimeAsync(500);
  await release!();
  await vi.advanceTimersByTimeAsync(1000);

  const holder = lease.mock.calls[0]![1];
  expect(lease.mock.calls).toEqual([1000, 1000, 1000, 0].map((ttl) => ['job', holder, ttl]));
  expect(await holdLease({ lease: async () => false }, 'job', 1000)).toBeUndefined();
  expect(vi.getTimerCount()).toBe(0);
});
