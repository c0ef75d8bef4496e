import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { ReviewerTimeoutError } from '../../dist/src/index.js';
import { KILOBYTE, repeat, sized, storeArgument } from '../measure.ts';
import { silentGate } from '../silent-gate.ts';

export interface DeadlineFigures {
  count: number;
  /** Milliseconds from the first being due until the last has been raised or run. */
  gate: number;
  bare: number;
  connections: { few: number; many: number };
}

const COUNT = sized(10_000, 2000);
const url = storeArgument();
const redis = new Redis(url, { maxRetriesPerRequest: null });
const connections = async (): Promise<number> =>
  ((await redis.client('LIST')) as string).trim().split('\n').length;
const dueAt = (start: number, n: number): number => start + Math.floor((n * 1000) / COUNT);

async function raiseDeadlines(): Promise<Omit<DeadlineFigures, 'bare'>> {
  const reviewers = new Map<string, () => void>();
  const { gate } = silentGate(url, ({ title }) => reviewers.get(title)?.());
  const start = Date.now() + sized(60_000, 15_000);
  const raised: Promise<unknown>[] = [];
  let few = 0;
  await repeat(COUNT, 64, async (n) => {
    const presented = new Promise<void>((resolve) => reviewers.set(`${n}`, resolve));
    const timeout = dueAt(start, n) - Date.now();
    raised.push(
      gate
        .humanGate(KILOBYTE, 'all', 'somewhere', { title: `${n}`, timeout })
        .catch((error: unknown) => error),
    );
    await presented;
    if (n === 200) few = await connections();
  });
  const many = await connections();
  const errors = await Promise.all(raised);
  const took = Date.now() - start;
  if (!errors.every((error) => error instanceof ReviewerTimeoutError))
    throw new Error('Not every review timed out.');
  await gate.close();
  return { count: COUNT, gate: took, connections: { few, many } };
}

async function runBareJobs(): Promise<number> {
  const name = crypto.randomUUID();
  const queue = new Queue(name, { connection: redis });
  const worker = new Worker(name, async () => {}, { connection: redis, concurrency: 64 });
  const start = Date.now() + sized(15_000, 4000);
  await repeat(COUNT, 64, (n) =>
    queue.add('deadline', {}, { delay: dueAt(start, n) - Date.now(), removeOnComplete: true }),
  );
  let left = COUNT;
  await new Promise<void>((resolve) => worker.on('completed', () => --left === 0 && resolve()));
  return Date.now() - start;
}

console.log(
  JSON.stringify({ ...(await raiseDeadlines()), bare: await runBareJobs() } satisfies DeadlineFigures),
);
process.exit(0);
