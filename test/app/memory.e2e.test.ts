import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import { hashJson } from '../../src/gate/content/json.ts';
import { newReviewId } from '../../src/gate/review/id.ts';
import { opening } from '../contracts/store.ts';
import { runCommand } from '../support/command.ts';
import { addReviewer, signIn } from '../support/inbox.ts';
import { scratchFolder } from '../support/scratch.ts';
import { API_KEY, spawnService } from '../support/service.ts';

const MB = 1024 * 1024;
const LARGE_DRAFT = 'lorem ipsum '.repeat(20_000);
const REVIEWS = 400;
/** Less than the text of the reviews, and less than seven attachments in base64. */
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=90' };

/** Reviews of 240 KB that have ended, written to the store directly, which is many times faster than opening them. */
async function storeOfLargeReviews() {
  const dataDir = scratchFolder();
  const runtime = await openRuntime({ config: { dataDir }, environment: {} });
  const request = { content: LARGE_DRAFT, hash: hashJson(LARGE_DRAFT), owner: 'agent' };
  const changes = Array.from({ length: REVIEWS }, () => opening(newReviewId(Date.now()), request));
  await runtime.core.store.write(
    changes.map(({ after, entries }) => ({
      entries,
      after: { ...after, status: 'withdrawn', deliveries: [] },
    })),
  );
  await runtime.close();
  return dataDir;
}

async function bytesFrom(url: string, method = 'GET') {
  const response = await fetch(url, { method, headers: { Authorization: `Bearer ${API_KEY}` } });
  let bytes = 0;
  await response.body!.pipeTo(new WritableStream({ write: (chunk) => void (bytes += chunk.length) }));
  return bytes;
}

test('Stats and lists of more reviews than the heap holds are answered', async () => {
  const dataDir = await storeOfLargeReviews();
  const env = { ...SMALL_HEAP, HUMAN_GATE_DATA_DIR: dataDir };
  const { url, port, cwd } = await spawnService({ env });
  const inbox = await signIn((await addReviewer({ dataDir, port }, 'ana')).link);
  expect((await inbox.get('/stats')).text).toContain(`${REVIEWS}`);
  expect(await bytesFrom(`${url}/v1/reviews?limit=500`)).toBeGreaterThan(90 * MB);

  expect((await runCommand(['stats'], { cwd, env })).stdout).toContain(`${REVIEWS} withdrawn`);
  const { stdout } = await runCommand(['list', '--limit', '500'], { cwd, env });
  expect(stdout.match(/withdrawn/g)).toHaveLength(REVIEWS);
});

test('the inbox lists more waiting reviews than the heap holds, each from another requester', async () => {
  const dataDir = scratchFolder();
  const runtime = await openRuntime({ config: { dataDir }, environment: {} });
  const request = { content: LARGE_DRAFT, hash: hashJson(LARGE_DRAFT) };
  const arrived = { channel: 'inbox', address: 'inbox', status: 'delivered', receipt: {} } as const;
  await runtime.core.store.write(
    Array.from({ length: REVIEWS }, (_, number) => {
      const { after, entries } = opening(newReviewId(Date.now()), {
        ...request,
        requestedBy: `user${number}`,
      });
      return {
        entries,
        after: { ...after, deadline: null, deliveries: [{ ...after.deliveries[0]!, ...arrived }] },
      };
    }),
  );
  await runtime.close();
  const { port } = await spawnService({
    env: { ...SMALL_HEAP, HUMAN_GATE_DATA_DIR: dataDir },
    args: ['--role', 'web'],
  });
  const inbox = await signIn((await addReviewer({ dataDir, port }, 'ana')).link);
  expect((await inbox.get('')).text).toContain(`Waiting for you ${REVIEWS}`);
});

test('400 long polls on a large draft are all answered when it ends', async () => {
  const { url, client } = await spawnService({ env: SMALL_HEAP });
  const { id } = await client().open(LARGE_DRAFT, 'all', 'inbox');
  const polls: Promise<number>[] = [];
  while (polls.length < REVIEWS) {
    polls.push(...Array.from({ length: 40 }, () => bytesFrom(`${url}/v1/reviews/${id}?wait=60`)));
    // Once this is answered, the polls before it are waiting.
    await bytesFrom(`${url}/v1/reviews/${id}?wait=0.001`);
  }
  const whole = await bytesFrom(`${url}/v1/reviews/${id}/withdraw`, 'POST');
  expect(await Promise.all(polls)).toEqual(Array(REVIEWS).fill(whole));
});

test('twenty long polls each get a 10 MB attachment from a heap that holds only a few', async () => {
  const { url, client } = await spawnService({ env: SMALL_HEAP });
  const { id } = await client().open({ attachments: [{ content: randomBytes(10 * MB) }] }, 'all', 'inbox');
  const polls = Array.from({ length: 20 }, () => bytesFrom(`${url}/v1/reviews/${id}?wait=60`));
  const whole = await bytesFrom(`${url}/v1/reviews/${id}/withdraw`, 'POST');
  expect(whole).toBeGreaterThan(13 * MB);
  expect(await Promise.all(polls)).toEqual(Array(20).fill(whole));
});
