import { Queue, QueueEvents, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { KILOBYTE, storeArgument, timed } from '../measure.ts';
import { runCycles } from './run.ts';

const options = (): { connection: Redis } => ({
  connection: new Redis(storeArgument(), { maxRetriesPerRequest: null }),
});
const name = crypto.randomUUID();
const queue = new Queue(name, options()).setMaxListeners(0);
const events = new QueueEvents(name, options()).setMaxListeners(0);
await Promise.all([
  new Worker(name, async () => true, { ...options(), concurrency: 64 }).waitUntilReady(),
  events.waitUntilReady(),
]);

// One job has no separate decision, so all of it counts as the time to resume.
await runCycles(async (jobId, rest) => {
  await rest();
  return timed(async () => (await queue.add('wait', KILOBYTE, { jobId })).waitUntilFinished(events));
});
