import { expect, test } from 'vitest';
import { createReadTurns } from '../../../src/bot/slack/read-turns.ts';
import { DeliveryFault } from '../../../src/gate/errors.ts';

function turnsOnTestClock() {
  let time = 0;
  const now = async () => time;
  const clock = { now: () => time, wait: async (pause: number) => void (time += pause) };
  return { now, turns: createReadTurns(1, new AbortController().signal, clock) };
}

test('catch-up on 120 threads leaves a third of any minute’s 50 reads to approvals', async () => {
  const { turns, now } = turnsOnTestClock();
  const times: number[] = [];
  for (let thread = 0; thread < 120; thread++) times.push(await turns.whenFree(now));
  const inMinuteFrom = (start: number) => times.filter((at) => at >= start && at < start + 60_000).length;
  expect(Math.max(...times.map(inMinuteFrom))).toBeLessThanOrEqual(33);
  expect(times.at(-1)).toBeLessThan(5 * 60_000);
});

test('reads before approvals never wait, and catch-up gives way to them for a while', async () => {
  const { turns, now } = turnsOnTestClock();
  for (let approval = 0; approval < 100; approval++) expect(await turns.first(now)).toBe(0);
  expect(await turns.whenFree(now)).toBe(25_000);
});

test('after a rate limit, catch-up resumes later than the approvals that were held', async () => {
  const { turns, now } = turnsOnTestClock();
  const limit = new DeliveryFault('Slow down.', { retryAfter: 30_000 });
  await expect(turns.first(() => Promise.reject(limit))).rejects.toBe(limit);
  expect(await turns.whenFree(now)).toBe(40_000);
});
