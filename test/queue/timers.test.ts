import { afterEach, describe, expect, test, vi } from 'vitest';
import { onEmbeddedStore } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { approve, setClock, start, timersContract } from './timers.ts';

afterEach(() => void vi.useRealTimers());

onEmbeddedStore(timersContract);

test('waiting for unread refusals does not make an approval late', async () => {
  const { gate, people } = start({ dataDir: scratchFolder() }, { hearRefusals: () => new Promise(() => {}) });
  await gate.open('Draft', 'all', 'desk:a', { timeout: '1h' });
  const view = await people.next();
  vi.useFakeTimers({
    toFake: ['Date', 'setTimeout', 'clearTimeout', 'performance'],
    now: view.deadline! - 3000,
  });

  const answering = people.answer(view, 'ana', approve);
  await vi.advanceTimersByTimeAsync(2900);
  expect((await answering).accepted).toBe(true);
});

describe('with working hours', () => {
  test('a reminder and an escalation that fall due on Friday night wait for Monday, by the new clock time', async () => {
    setClock('2027-03-26T15:30Z');
    const { gate, people } = start({
      dataDir: scratchFolder(),
      workingHours: 'Mon-Fri 09:00-17:00',
      timeZone: 'Europe/Berlin',
    });
    await gate.open('Draft', 'all', 'desk:a', {
      timeout: '7d',
      remindAfter: '1h',
      escalate: { after: '2h', to: 'desk:backup' },
    });
    const view = await people.next();

    for (const closed of ['2027-03-27T12:00Z', '2027-03-29T06:50Z']) {
      setClock(closed);
      // Deadlines keep no working hours, and are taken from the queue after the earlier work.
      await expect(gate.humanGate('Marker', 'all', 'nowhere')).rejects.toThrow('nowhere');
    }
    setClock('2027-03-29T07:00Z');
    await people.next();
    const fired = async () =>
      (await people.desk().history(view.id)).filter(
        ({ type }) => type === 'reminded' || type === 'escalation',
      );
    await expect
      .poll(async () => (await fired()).map(({ at }) => at.slice(0, 13)))
      .toEqual(['2027-03-29T07', '2027-03-29T07']);
  });
});
