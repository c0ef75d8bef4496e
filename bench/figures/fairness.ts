import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { openRuntime } from '../../dist/src/app/runtime.js';
import { startSandbox } from '../../dist/src/sandbox/index.js';
import { KILOBYTE, median, repeat, sized, storeArgument, timed } from '../measure.ts';

export interface FairnessFigures {
  /** Median milliseconds from opening a review until its card is in the channel. */
  alone: number;
  behind: number;
  /** The percentage of one core that the process uses while the backlog waits. */
  cpu: number;
}

const BACKLOG = 1000;
const SAMPLES = sized(15, 5);
/** Long enough for the key to count as quiet, so that each sample is a single review and not part of a run. */
const BETWEEN_SAMPLES = 3200;
const STARVED_AFTER = 30_000;

// The sandbox and the gate both keep Slack's real limit of one post a second in a channel.
const store = storeArgument();
const { slack, env } = await startSandbox({ waitMs: STARVED_AFTER });
const runtime = await openRuntime({
  config: {
    ...(store.startsWith('redis') ? { redisUrl: store, namespace: randomUUID() } : { dataDir: store }),
    slackApiUrl: env.SLACK_API_URL,
    slackBotToken: env.SLACK_BOT_TOKEN,
    slackAppToken: env.SLACK_APP_TOKEN,
  },
  environment: {},
  listens: false,
});
await runtime.startWorkers();

const open = (owner: string, title: string, channel = '#outreach-review'): Promise<unknown> =>
  runtime.reviewsFor({ owner }).open({ content: KILOBYTE, level: 'all', channel, options: { title } });

/** A review that is never posted counts as `STARVED_AFTER`. */
async function deliverOne(channel?: string): Promise<number> {
  const title = randomUUID();
  const after = slack.messages().at(-1);
  const posted = slack.waitForMessage({ text: title, button: 'Approve', ...(after && { after }) });
  const [took] = await Promise.all([
    timed(() => posted).catch(() => STARVED_AFTER),
    open('quiet', title, channel),
  ]);
  return took;
}

async function medianDelivery(): Promise<number> {
  const times: number[] = [];
  await repeat(SAMPLES, 1, async () => {
    await delay(BETWEEN_SAMPLES);
    times.push(await deliverOne());
  });
  return median(times);
}

// Warms the code up, so that a slow start does not flatter the ratio.
await repeat(3, 1, () => deliverOne('#escalations'));
const alone = await medianDelivery();
await repeat(BACKLOG, 64, (n) => open('busy', `bulk ${n}`));
const behind = await medianDelivery();
const before = process.cpuUsage();
const took = await timed(() => delay(sized(20_000, 4000)));
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ alone, behind, cpu: (user + system) / 10 / took } satisfies FairnessFigures));
process.exit(0);
