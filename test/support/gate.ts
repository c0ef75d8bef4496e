import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished } from 'vitest';
import {
  createGate,
  type Channel,
  type Desk,
  type GateConfig,
  type Person,
  type ReviewView,
  type Submission,
} from '../../src/index.ts';
import { lacks } from './programs.ts';
import { startRedis } from './redis.ts';
import { SCRATCH_ROOT, scratchFolder } from './scratch.ts';

export interface FreshStore {
  config: GateConfig;
  /** The same store, for a child process. */
  env: Record<string, string>;
}

/** Each call of `freshStore` gives an empty store. */
type StoreSuite = (freshStore: () => FreshStore, kind: 'embedded' | 'redis') => void;

export function onBothStores(suite: StoreSuite) {
  onEmbeddedStore(suite);
  onRedis(suite);
}

export function onEmbeddedStore(suite: StoreSuite) {
  describe('on the embedded store', () => {
    suite(() => {
      const dataDir = scratchFolder();
      return { config: { dataDir }, env: { HUMAN_GATE_DATA_DIR: dataDir } };
    }, 'embedded');
  });
}

export function onRedis(suite: StoreSuite) {
  describe.skipIf(lacks('redis'))('on Redis', () => {
    let redis: Awaited<ReturnType<typeof startRedis>>;
    beforeAll(async () => {
      redis = await startRedis([], SCRATCH_ROOT);
    });
    afterAll(() => redis.stop());
    suite(() => {
      const namespace = randomUUID();
      return {
        config: { redisUrl: redis.url, namespace },
        env: { REDIS_URL: redis.url, HUMAN_GATE_NAMESPACE: namespace },
      };
    }, 'redis');
  });
}

/** A gate on a port of the system's choice, closed when the test ends. */
export function startGate(config: GateConfig) {
  const gate = createGate({ port: 0, ...config });
  onTestFinished(() => gate.close());
  return gate;
}

/** An operator's own channel, for addresses such as `desk:legal`. The test plays the people on it. */
export function deskChannel(overrides: Partial<Channel> = {}) {
  const name = overrides.name ?? 'desk';
  const presented: ReviewView[] = [];
  const updated: ReviewView[] = [];
  const reminded: ReviewView[] = [];
  let desk: Desk;
  let taken = 0;

  const channel: Channel = {
    name,
    accepts: (address) => address.startsWith(`${name}:`),
    connect: (given) => void (desk = given),
    update: async (view) => void updated.push(view),
    remind: async (view) => void reminded.push(view),
    ...overrides,
    async present(view, sending) {
      const receipt = await overrides.present?.(view, sending);
      presented.push(view);
      return receipt ?? `receipt-${presented.length}`;
    },
  };

  const person = (id: string, more: Partial<Person> = {}): Person => ({
    id,
    name: id,
    channel: name,
    ...more,
  });

  return {
    channel,
    presented,
    updated,
    reminded,
    person,
    desk: () => desk,
    /** The next review to be put before people, once its delivery is on record. */
    async next() {
      const index = taken++;
      await expect
        .poll(async () => presented[index] && (await desk.view(presented[index]))?.receipt)
        .toBeDefined();
      return presented[index]!;
    },
    answer: (view: ReviewView, who: string | Person, act: Partial<Submission>) =>
      desk.submit(view, {
        id: randomUUID(),
        person: typeof who === 'string' ? person(who) : who,
        seen: view.seen,
        ...act,
      }),
  };
}
