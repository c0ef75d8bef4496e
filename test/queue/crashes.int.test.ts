import { Redis } from 'ioredis';
import { expect, onTestFinished, test } from 'vitest';
import { createBatches } from '../../queue/embedded/batches.ts';
import { openDatabase } from '../../queue/embedded/database.ts';
import { startTimer } from '../../queue/embedded/timer.ts';
import { connect } from '../../queue/redis/connection.ts';
import { startQueues } from '../../queue/redis/queues.ts';
import { openRuntime } from '../../src/app/runtime.ts';
import { createRunner } from '../../src/gate/delivery/run-work.ts';
import { SILENT } from '../../src/gate/log.ts';
import { stateAfter } from '../../src/gate/service/commit.ts';
import { MAX_CRASHES, type RunWork } from '../../src/gate/store.ts';
import { DeliveryFault, type GateConfig } from '../../src/index.ts';
import { deskChannel, onBothStores, startGate } from '../support/gate.ts';

const LANES = ['deliveries-desk'];

/** Workers whose `crash` cuts them off from the store, as a kill does, and lets their leases run out at once. */
async function mortalWorkers({ dataDir, redisUrl, namespace }: GateConfig, run: RunWork) {
  if (dataDir) {
    const database = openDatabase(dataDir);
    const timer = await startTimer(database, createBatches(database), LANES, run, SILENT);
    return async function crash() {
      void timer.stop();
      database.run('UPDATE running SET expires = 0');
      database.close();
    };
  }
  const connection = await connect(redisUrl!, namespace!);
  const queues = await connection.use(async () => startQueues(connection, LANES, run, SILENT));
  return async function crash() {
    void queues.stop();
    connection.close();
    const redis = new Redis(redisUrl!);
    for (const lease of await redis.keys(`{${namespace}}:running:*`)) await redis.del(lease);
    for (const taken of await redis.keys(`{${namespace}}:taken:*`))
      await redis.zunionstore(taken, 1, taken, 'WEIGHTS', 0);
    redis.disconnect();
  };
}

/** Opens reviews that no worker has touched. */
async function openIdle(config: GateConfig, contents: string[], options = {}) {
  const runtime = await openRuntime({ config: { ...config, channels: [deskChannel().channel] } });
  onTestFinished(() => runtime.close());
  const reviews = runtime.reviewsFor({});
  const opened = contents.map((content) =>
    reviews.open({ content, level: 'all', channel: 'desk:a', options }),
  );
  return (await Promise.all(opened)).map(({ id }) => id);
}

/** Starts workers and crashes them once `count` jobs are under way. Gives the ids that ran. */
async function crashWith(config: GateConfig, count: number) {
  const started: string[] = [];
  const crash = await mortalWorkers(config, (id) => new Promise(() => started.push(id)));
  await expect.poll(() => started.length).toBeGreaterThanOrEqual(count);
  await crash();
  return started;
}

onBothStores((freshStore) => {
  test('a delivery that keeps crashing its process is set aside, and its review fails with the cause', async () => {
    const { config } = freshStore();
    const [id] = await openIdle(config, ['Draft']);
    for (let crashes = 0; crashes < MAX_CRASHES; crashes++) await crashWith(config, 1);

    const people = deskChannel();
    await expect(startGate({ ...config, channels: [people.channel] }).wait(id!)).rejects.toMatchObject({
      code: 'channel-unreachable',
      message: expect.stringContaining('died 6 times in a row'),
    });
    expect(people.presented).toEqual([]);
  });

  test('after two crashes a backlog still runs 32 at once, so that it meets its deadlines', async () => {
    const { config } = freshStore();
    await openIdle(config, Array(40).fill('Draft'));
    await crashWith(config, 40);
    await crashWith(config, 40);
    expect(await crashWith(config, 32)).toHaveLength(32);
  });

  test('jobs that keep crashing together end up running one at a time, so that a bystander is not set aside', async () => {
    const { config } = freshStore();
    const ids = await openIdle(config, ['One', 'Two', 'Three']);
    for (let crashes = 0; crashes < 4; crashes++) await crashWith(config, 3);
    const blamed = [...(await crashWith(config, 1)), ...(await crashWith(config, 1))];
    expect(blamed).toHaveLength(2);

    const people = deskChannel();
    await startGate({ ...config, channels: [people.channel] }).open('Starts the workers', 'all', 'desk:a');
    const bystanders = ids.filter((id) => blamed.some((other) => other !== id));
    await expect.poll(() => people.presented.map(({ id }) => id)).toEqual(expect.arrayContaining(bystanders));
  });

  test('a job that reads replies for a held approval ends its turn before it waits for the channel', async () => {
    const { config } = freshStore();
    const steps: string[] = [];
    const limited = deskChannel({
      hearRefusals() {
        steps.push('read');
        return Promise.reject(new DeliveryFault('Slow down.', { retryAfter: 60_000 }));
      },
    });
    const before = startGate({ ...config, channels: [limited.channel] });
    await before.open('Draft', 'all', 'desk:a');
    const view = await limited.next();
    await before.close();

    const idle = await openRuntime({ config: { ...config, channels: [limited.channel] } });
    onTestFinished(() => idle.close());
    await limited.answer(view, 'ana', { verdict: 'approve' });
    steps.length = 0;
    const run = createRunner({ ...idle.core, now: () => view.deadline! - 1 }, undefined);
    await run(view.id, 'hear_0', { endTurn: () => steps.push('turn ended') });
    expect(steps).toEqual(['turn ended', 'read']);
  });

  test('after many crashes, the last read of replies does not wait for the slow read of another review', async () => {
    const { config } = freshStore();
    const limited = deskChannel({
      catchUp: () => Promise.reject(new DeliveryFault('Slow down.', { retryAfter: 60_000 })),
    });
    const before = startGate({ ...config, channels: [limited.channel] });
    for (const content of ['One', 'Two', 'Three']) await before.open(content, 'all', 'desk:a');
    const views = [await limited.next(), await limited.next(), await limited.next()];
    await before.close();

    const idle = await openRuntime({ config: { ...config, channels: [limited.channel] } });
    onTestFinished(() => idle.close());
    for (const view of views) {
      const overdue = { ...idle.core, now: () => view.deadline! };
      await stateAfter(overdue, (await idle.core.store.read(view.id))!, { type: 'check-deadline' });
    }
    for (let crashes = 0; crashes < 4; crashes++) await crashWith(config, 3);

    const reading = new Set<string>();
    let answer = () => {};
    const answered = new Promise<void>((resolve) => (answer = resolve));
    const slow = deskChannel({ catchUp: ({ id }: { id: string }) => (reading.add(id), answered) });
    await startGate({ ...config, channels: [slow.channel] }).open('Starts the workers', 'all', 'desk:a');
    await expect.poll(() => reading.size).toBe(3);
    answer();
  });
});
