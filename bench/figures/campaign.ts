import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { openRuntime } from '../../dist/src/app/runtime.js';
import { startSandbox } from '../../dist/src/sandbox/index.js';
import { inviteReviewer } from '../../dist/src/web/inbox/sign-ins.js';
import { freePort } from '../../test/support/free-port.ts';
import { KILOBYTE, median, repeat, sized, storeArgument, timed } from '../measure.ts';

/** Medians, in milliseconds. */
interface Cost {
  time: number;
  cpu: number;
}

export interface CampaignFigures {
  size: number;
  acts: { name: string; small: Cost; large: Cost }[];
}

const SIZE = sized(10_000, 2000);
const WARM_UP = 5;
const SAMPLES = 31;
/** Lets the jobs that follow a press finish, so that they do not fall into the other gate's sample. */
const BETWEEN_SAMPLES = 40;
const store = storeArgument();

const draft = (n: number): object => ({
  to: `buyer${n}@client.example`,
  subject: `Spring pricing for Firm${n}`,
  body: `Hi Buyer${n},\n\n${KILOBYTE.replaceAll('Dear Sam, t', 'T')}`,
});

function expectText(text: string, wanted: string): void {
  if (!text.includes(wanted)) throw new Error(`Expected "${wanted}" in:\n${text}`);
}

/** A gate of its own, with one campaign of `size` drafts in Slack and another in the inbox. */
async function startGate(size: number): Promise<Record<string, () => Promise<void>>> {
  const timing = { ackMs: 60_000, triggerMs: 60_000, rateLimitSpeed: Infinity };
  const { slack, env } = await startSandbox({ timing, waitMs: 60_000 });
  const runtime = await openRuntime({
    config: {
      ...(store.startsWith('redis')
        ? { redisUrl: store, namespace: randomUUID() }
        : { dataDir: join(store, `${size}`) }),
      port: await freePort(),
      slackApiUrl: env.SLACK_API_URL,
      slackBotToken: env.SLACK_BOT_TOKEN,
      slackAppToken: env.SLACK_APP_TOKEN,
      doublePress: 0,
    },
    environment: {},
  });
  const { desk } = runtime;
  const { link } = await inviteReviewer(desk, 'Ana');
  await runtime.startListening();
  await runtime.startWorkers();

  let member = '';
  for (const [campaign, channel] of Object.entries({ slack: '#outreach-review', inbox: 'inbox' })) {
    await repeat(size, 64, async (n) => {
      const request = {
        content: draft(n),
        level: 'all',
        channel,
        options: { campaign, timeout: 86_400_000 },
      };
      ({ id: member } = await runtime.reviewsFor({}).open(request));
    });
    const isDelivered = async (): Promise<boolean> =>
      (await desk.waitingGroups(campaign)).every(({ views }) => views[0]?.receipt !== undefined);
    for (let polls = 0; !(await isDelivered()); polls++) {
      if (polls === 3000) throw new Error('The drafts were not delivered within ten minutes.');
      await delay(200);
    }
  }

  const ana = slack.person('ana');
  const parent = await slack.waitForMessage({ text: `${size} waiting`, button: 'Review next' });
  await slack.waitForSockets(1);
  const queue = await (await ana.openModal(parent, 'Review next')).waitFor({ title: `Review: ${size} left` });

  const nonce = new URLSearchParams({ nonce: randomUUID() });
  const signedIn = await fetch(link, { method: 'POST', body: nonce, redirect: 'manual' });
  const headers = { cookie: signedIn.headers.get('set-cookie')?.split(';')[0] ?? '' };
  const home = `${await desk.publicUrl()}/inbox`;
  const load = async (url: string, body?: URLSearchParams): Promise<{ url: string; html: string }> => {
    const response = await fetch(url, { headers, ...(body && { method: 'POST', body }) });
    return { url: response.url.replace(/\?.*/, ''), html: await response.text() };
  };
  let page = await load(`${home}/campaigns/${member}/next`);
  const left = { slack: size, inbox: size };

  return {
    async 'a press in Slack'() {
      await queue.submit();
      await queue.waitFor({ title: `Review: ${--left.slack} left` });
    },
    async 'a press on the web'() {
      const form = new URLSearchParams({ step: 'send', choice: 'approve' });
      for (const [, name = '', value = ''] of page.html.matchAll(
        /<input type="hidden" name="(.*?)" value="(.*?)"/g,
      ))
        form.set(name, value);
      page = await load(page.url, form);
      expectText(page.html, `${--left.inbox} left`);
    },
    'the inbox list': async () => expectText((await load(home)).html, `${left.inbox} drafts`),
    'App Home': async () => expectText((await ana.openHome()).text, `${left.slack} drafts`),
  };
}

async function costOf(act: () => Promise<void>): Promise<Cost> {
  await delay(BETWEEN_SAMPLES);
  const before = process.cpuUsage();
  const time = await timed(act);
  const { user, system } = process.cpuUsage(before);
  return { time, cpu: (user + system) / 1000 };
}

const medianOf = (costs: Cost[]): Cost => ({
  time: median(costs.slice(WARM_UP).map(({ time }) => time)),
  cpu: median(costs.slice(WARM_UP).map(({ cpu }) => cpu)),
});

const [smallGate, largeGate] = [await startGate(200), await startGate(SIZE)];
const acts: CampaignFigures['acts'] = [];
for (const name of Object.keys(smallGate)) {
  const [small, large]: [Cost[], Cost[]] = [[], []];
  // In turns, so that a slow moment of the machine falls on both.
  await repeat(WARM_UP + SAMPLES, 1, async () => {
    small.push(await costOf(smallGate[name]!));
    large.push(await costOf(largeGate[name]!));
  });
  acts.push({ name, small: medianOf(small), large: medianOf(large) });
}
console.log(JSON.stringify({ size: SIZE, acts } satisfies CampaignFigures));
process.exit(0);
