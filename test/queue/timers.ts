import { expect, test, vi } from 'vitest';
import {
  DeliveryFault,
  StoreUnavailableError,
  type Channel,
  type Gate,
  type GateConfig,
} from '../../src/index.ts';
import { deskChannel, type FreshStore, startGate } from '../support/gate.ts';

const HOUR = 3_600_000;
export const approve = { verdict: 'approve' } as const;

export function start(config: GateConfig, channel: Partial<Channel> = {}) {
  const people = deskChannel(channel);
  return { gate: startGate({ ...config, channels: [people.channel] }), people };
}

/** Moves this process's clock, which goes on ticking from there. */
export function setClock(time: number | string) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(time), shouldAdvanceTime: true });
}
const skip = (milliseconds: number) => setClock(Date.now() + milliseconds);

/** Deadlines, retries and reminders, which every store must keep alike. */
export function timersContract(freshStore: () => FreshStore) {
  test('with default settings, an answer the next morning counts', async () => {
    const { gate, people } = start(freshStore().config);
    const asking = gate.humanGate('Draft', 'all', 'desk:a');
    const view = await people.next();
    skip(16 * HOUR);
    await people.answer(view, 'ana', approve);
    expect((await asking).approved).toBe(true);
  });

  test('with no worker across the deadline, a late approval is refused, and on return there is one timeout', async () => {
    const { config } = freshStore();
    const before = start(config);
    await before.gate.open('Draft', 'all', 'desk:a', { timeout: '1h' });
    const view = await before.people.next();
    await before.gate.close();
    skip(2 * HOUR);

    const { gate, people } = start(config);
    expect(await gate.get(view.id)).toMatchObject({ status: 'pending' });
    expect((await people.answer(view, 'ana', approve)).refusal?.message).toBe('This review has expired.');
    await expect(gate.wait(view.id)).rejects.toMatchObject({ code: 'reviewer-timeout', reviewId: view.id });
    await expect.poll(() => people.updated).toMatchObject([{ open: false, status: 'reviewer-timeout' }]);
    expect((await people.desk().history(view.id)).map(({ type }) => type)).toEqual([
      'opened',
      'delivered',
      'ended',
    ]);
  });

  test('a reply stamped before the deadline is read before the timeout, and one stamped after it does not count', async () => {
    const { gate, people } = start(freshStore().config, {
      async catchUp(view) {
        await people.answer(view, 'ana', {
          ...approve,
          stampedAt: view.deadline! + (view.content === 'In time' ? -1 : 1),
        });
      },
    });
    const asking = Promise.allSettled(
      ['In time', 'Late'].map((text) => gate.humanGate(text, 'all', 'desk:a', { timeout: '1h' })),
    );
    await Promise.all([people.next(), people.next()]);
    skip(2 * HOUR);
    expect(await asking).toMatchObject([
      { value: { approved: true } },
      { reason: { code: 'reviewer-timeout' } },
    ]);
  });

  test.each([
    ['a channel that is down', 1, new Error('down')],
    ['a rate limit', 5, new DeliveryFault('Slow down.', { retryAfter: 100 })],
    ['a store outage', 5, new StoreUnavailableError('Down.')],
  ])('%s delays the timeout by %i delivery window(s) and no more', async (_name, windows, fault) => {
    const catchUp = vi.fn(() => Promise.reject(fault));
    const { gate, people } = start({ ...freshStore().config, deliveryWindow: '1h' }, { catchUp });
    const { id } = await gate.open('Draft', 'all', 'desk:a', { timeout: '1h' });
    await people.next();
    for (const time of [2 * HOUR, (windows - 0.5) * HOUR]) {
      catchUp.mockClear();
      skip(time);
      await expect.poll(() => catchUp).toHaveBeenCalled();
      expect(await gate.get(id)).toMatchObject({ status: 'pending' });
    }
    skip(HOUR);
    await expect(gate.wait(id)).rejects.toMatchObject({ code: 'reviewer-timeout' });
  });

  test('one failure of the channel does not end a last read that the store has held up', async () => {
    let fault: Error | undefined = new StoreUnavailableError('Down.');
    const tries: unknown[] = [];
    const { gate, people } = start(
      { ...freshStore().config, deliveryWindow: '1h' },
      {
        async catchUp(view) {
          const met = fault;
          tries.push(met);
          if (!(met instanceof StoreUnavailableError)) fault = undefined;
          if (met) throw met;
          await people.answer(view, 'ana', { ...approve, stampedAt: view.deadline! - 1 });
        },
      },
    );
    const { id } = await gate.open('Draft', 'all', 'desk:a', { timeout: '1h' });
    await people.next();
    for (const hours of [2, 1.5]) {
      tries.length = 0;
      skip(hours * HOUR);
      await expect.poll(() => tries).not.toEqual([]);
    }
    fault = new Error('ECONNRESET');
    expect((await gate.wait(id)).approved).toBe(true);
  });

  test('a reply that came in time counts although the gate was down for the whole delivery window', async () => {
    const { config } = freshStore();
    const catchUp = vi.fn(() => Promise.reject(new Error('down')));
    const before = start({ ...config, deliveryWindow: '1h' }, { catchUp });
    await before.gate.open('Draft', 'all', 'desk:a', { timeout: '1h' });
    const view = await before.people.next();
    skip(2 * HOUR);
    await expect.poll(() => catchUp).toHaveBeenCalled();
    await before.gate.close();
    skip(2 * HOUR);

    const { gate, people } = start(config, {
      async catchUp() {
        await people.answer(view, 'ana', { ...approve, stampedAt: view.deadline! - 1 });
      },
    });
    expect((await gate.wait(view.id)).approved).toBe(true);
  });

  test.each([
    ['withdrawn', (gate: Gate, id: string) => gate.withdraw(id)],
    ['superseded', (gate: Gate, id: string) => gate.open('Better', 'all', undefined, { revises: id })],
  ])(
    'past the deadline a review is %s while a reply may be unread, and else timed out',
    async (status, end) => {
      const down = () => Promise.reject(new Error('down'));
      for (const [channel, ending] of [
        [{ catchUp: down }, status],
        [{}, 'reviewer-timeout'],
      ] as const) {
        const { gate, people } = start(freshStore().config, channel);
        await gate.open('Draft', 'all', 'desk:a', { timeout: '1h' });
        const view = await people.next();
        skip(2 * HOUR);
        await end(gate, view.id);
        const read = await people.answer(view, 'ana', { ...approve, stampedAt: view.deadline! - 1 });
        expect(read).toMatchObject({ accepted: false, view: { status: ending } });
      }
    },
  );

  test('a channel that is down for the whole window, or until the deadline, is unreachable', async () => {
    const down = { present: () => Promise.reject(new Error('connection refused')) };
    const short = start({ ...freshStore().config, deliveryWindow: 600 }, down).gate.humanGate(
      'Draft',
      'all',
      'desk:a',
    );
    const long = start(freshStore().config, down).gate.humanGate('Draft', 'all', 'desk:a', { timeout: 600 });
    expect(await Promise.allSettled([short, long])).toMatchObject([
      {
        reason: {
          code: 'channel-unreachable',
          attempts: [{ channel: 'desk:a', cause: 'connection refused' }],
        },
      },
      { reason: { code: 'channel-unreachable', message: expect.stringContaining('by the deadline') } },
    ]);
  });

  test('waiting on a rate limit does not use up the delivery window', async () => {
    let limited = 3;
    const { gate, people } = start(
      { ...freshStore().config, deliveryWindow: 1 },
      {
        present: async () =>
          limited-- > 0 ? Promise.reject(new DeliveryFault('Slow down.', { retryAfter: 100 })) : undefined,
      },
    );
    const { id } = await gate.open('Draft', 'all', 'desk:a');
    expect((await people.next()).id).toBe(id);
  });

  test('a review that ends during its post has that post closed', async () => {
    const { gate, people } = start(freshStore().config, {
      async present(view) {
        await gate.withdraw(view.id);
      },
    });
    await gate.open('Draft', 'all', 'desk:a');
    await expect.poll(() => people.updated).toMatchObject([{ status: 'withdrawn', receipt: 'receipt-1' }]);
  });

  test('a post whose reply was lost is found and closed when its channel is given up', async () => {
    const { gate, people } = start(freshStore().config, {
      async present(_view, { begin }) {
        await begin();
        throw new DeliveryFault('Gone.', { permanent: true });
      },
      recover: async () => 'stray',
    });
    await expect(gate.humanGate('Draft', 'all', 'desk:a')).rejects.toMatchObject({
      code: 'channel-unreachable',
    });
    await expect.poll(() => people.updated.at(-1)).toMatchObject({ open: false, receipt: 'stray' });
  });

  test('silence gets one reminder and then a backup channel, across a restart; the first decision closes every copy', async () => {
    const { config } = freshStore();
    const before = start(config);
    const options = { remindAfter: '1h', escalate: { after: '3h', to: 'desk:backup' } };
    await before.gate.open('Silent', 'all', 'desk:a', options);
    const silent = await before.people.next();
    await before.gate.open('Answered', 'all', 'desk:a', options);
    await before.people.answer(await before.people.next(), 'ana', approve);
    await before.gate.close();

    const { gate, people } = start(config);
    const asking = gate.wait(silent.id);
    skip(2 * HOUR);
    await expect.poll(() => people.reminded).toHaveLength(1);
    expect(people.presented).toEqual([]);
    skip(2 * HOUR);
    await people.answer(await people.next(), 'bo', approve);

    expect((await asking).approved).toBe(true);
    await expect
      .poll(() => people.updated.map(({ address, open }) => `${address} ${open}`).toSorted())
      .toEqual(['desk:a false', 'desk:backup false']);
    expect([...people.reminded, ...people.presented].map(({ content }) => content)).toEqual([
      'Silent',
      'Silent',
    ]);
  });
}
