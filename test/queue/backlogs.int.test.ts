import { expect, onTestFinished, test } from 'vitest';
import { SHARE } from '../../queue/lines.ts';
import { REFILL } from '../../queue/retry-budget.ts';
import { DeliveryFault, type Channel, type Gate, type GateConfig } from '../../src/index.ts';
import { deskChannel, onBothStores } from '../support/gate.ts';
import { OTHER_API_KEY, startService } from '../support/service.ts';
import { startSlack } from '../support/slack.ts';

async function startWithTwoKeys(config: GateConfig, channel: Partial<Channel> = {}) {
  const people = deskChannel(channel);
  const { client } = await startService({ ...config, channels: [people.channel] });
  return { people, busy: client(), quiet: client({ apiKey: OTHER_API_KEY }) };
}

const openMany = (gate: Gate, count: number, address = 'desk:a') =>
  Promise.all(Array.from({ length: count }, () => gate.open('Bulk', 'all', address)));

onBothStores((freshStore) => {
  test('one key’s slow deliveries take only its own share of the workers, and all go out in the end', async () => {
    let finish!: () => void;
    const slow = new Promise<void>((resolve) => (finish = resolve));
    let underWay = 0;
    const { people, busy, quiet } = await startWithTwoKeys(freshStore().config, {
      async present({ content }) {
        if (content !== 'Bulk') return;
        underWay++;
        await slow;
      },
    });
    onTestFinished(finish);
    await openMany(busy, 2 * SHARE + 10);
    await expect.poll(() => underWay).toBeGreaterThanOrEqual(SHARE);

    await quiet.open('Urgent', 'all', 'desk:a');
    expect((await people.next()).content).toBe('Urgent');
    expect(underWay).toBe(SHARE);
    finish();
    await expect.poll(() => people.presented).toHaveLength(2 * SHARE + 11);
  });

  test('a backlog that cannot move is retried on a budget, holds up no first attempt, and drains when it can', async () => {
    const BACKLOG = 100;
    let limited = true;
    let refused = 0;
    const { people, busy } = await startWithTwoKeys(freshStore().config, {
      async present({ content }) {
        if (!limited || content !== 'Bulk') return;
        refused++;
        throw new DeliveryFault('Slow down.', { retryAfter: 0 });
      },
    });
    const began = performance.now();
    await openMany(busy, BACKLOG);
    // Each is tried once, a full share is there to spend, and a second share may be under way by then.
    const free = BACKLOG + 2 * SHARE;
    await expect.poll(() => refused).toBeGreaterThan(BACKLOG + SHARE + 10);

    await busy.open('New', 'all', 'desk:b');
    expect((await people.next()).content).toBe('New');
    expect(refused).toBeLessThanOrEqual(free + (performance.now() - began) / REFILL);
    limited = false;
    await expect.poll(() => people.presented).toHaveLength(BACKLOG + 1);
  });

  test('a key’s backlog in a Slack channel does not keep another key’s card out', async () => {
    const { slack, config } = await startSlack();
    const onePostAnHour = { ...freshStore().config, ...config, slackPostsPerSecond: 1 / 3600 };
    const { busy, quiet } = await startWithTwoKeys(onePostAnHour);
    await openMany(busy, 10, '#outreach-review');
    await expect.poll(() => slack.messages({ text: 'Bulk' })).toHaveLength(3);

    await quiet.open('Urgent', 'all', '#outreach-review');
    await slack.waitForMessage({ text: 'Urgent', button: 'Approve' });
    expect(slack.messages({ text: 'Bulk' })).toHaveLength(3);
  });

  test('a rate limit that outlasts the deadline gives way to the fallback at once', async () => {
    const { people, busy } = await startWithTwoKeys(freshStore().config, {
      async present({ address }) {
        if (address === 'desk:a') throw new DeliveryFault('Slow down.', { retryAfter: 7_200_000 });
      },
    });
    await busy.open('Draft', 'all', 'desk:a', { timeout: '1h', fallback: ['desk:b'] });
    expect((await people.next()).address).toBe('desk:b');
  });

  test('a key cannot pass its cap on pending reviews, however many it opens at once', async () => {
    const { busy, quiet } = await startWithTwoKeys({ ...freshStore().config, maxPending: 3 });
    const first = await busy.open('First', 'all', 'desk:a', { key: 'first' });
    const results = await Promise.allSettled([1, 2, 3, 4, 5].map((n) => busy.open(`${n}`, 'all', 'desk:a')));
    const refusal = {
      code: 'invalid-request',
      message: expect.stringMatching(/agent .* 3 pending reviews.*HUMAN_GATE_MAX_PENDING/),
    };
    expect(results.filter(({ status }) => status === 'rejected')).toMatchObject(
      Array.from({ length: 3 }, () => ({ reason: refusal })),
    );
    expect((await busy.list()).items).toHaveLength(3);

    // Neither a retry, a revision of a pending review nor another key adds to this key's count.
    expect((await busy.open('First', 'all', 'desk:a', { key: 'first' })).id).toBe(first.id);
    const revised = await busy.open('Better', 'all', undefined, { revises: first.id! });
    expect(await quiet.open('Other', 'all', 'desk:a')).toMatchObject({ status: 'pending' });
    await busy.withdraw(revised.id!);
    expect(await busy.open('Room again', 'all', 'desk:a')).toMatchObject({ status: 'pending' });
  });
});
