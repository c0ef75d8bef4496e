import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { InMemoryTransport } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ownReviews, type McpPolicy } from '../../src/agents/mcp/own-reviews.ts';
import { createMcpServer } from '../../src/agents/mcp/server.ts';
import { COMMAND, runCommand } from '../support/command.ts';
import { scratchFolder } from '../support/scratch.ts';
import { DRAFT, startDesk, startDeskService } from './desk.ts';

async function connect(transport: Parameters<Client['connect']>[0]) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  async function call(name: string, args: object, signal?: AbortSignal): Promise<any> {
    const { structuredContent, content, isError } = await client.callTool(
      { name, arguments: { ...args } },
      { signal },
    );
    return isError ? { error: (content as any)[0].text } : structuredContent;
  }
  return { client, call };
}

async function startServer(policy: Partial<McpPolicy> = {}, desk = startDesk()) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const fixed = {
    name: 'agent',
    level: 'all' as const,
    channel: 'desk:reviews',
    maxWait: 45_000,
    options: {},
  };
  await createMcpServer(ownReviews(desk.gate, { ...fixed, ...policy }), '1').connect(far);
  return { ...desk, ...(await connect(near)) };
}

test('the command stays pending through a restart, then gives the edit, which can be claimed once', async () => {
  const { env, approve, desk, client } = await startDeskService();
  const args = [COMMAND, 'mcp', '--channel', 'desk:reviews', '--wait', '50ms'];
  const start = () =>
    connect(new StdioClientTransport({ command: process.execPath, args, env, cwd: scratchFolder() }));
  const first = await start();
  const { reviewId } = await first.call('request_review', { content: DRAFT, title: 'Offer' });
  const pending = await first.call('wait_for_review', { reviewId });
  expect(pending).toMatchObject({ status: 'pending', approved: false });
  expect(pending).not.toHaveProperty('content');
  await first.client.close();

  await approve({ discount: 15 });
  const answer = await (await start()).call('wait_for_review', { reviewId });
  expect(answer).toMatchObject({ approved: true, edited: true, content: { ...DRAFT, discount: 15 } });
  const gate = client();
  await gate.claim(reviewId, answer.content);
  await expect(gate.claim(reviewId, answer.content)).rejects.toMatchObject({ code: 'already-claimed' });
  expect(desk.presented).toHaveLength(1);
});

test('no tool approves, and none takes a level or a channel', async () => {
  const { client, call, desk } = await startServer();
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    'request_review',
    'wait_for_review',
    'revise_review',
    'withdraw_review',
  ]);
  for (const extra of [{ level: 'none' }, { channel: 'desk:mine' }])
    expect(await call('request_review', { content: DRAFT, ...extra })).toHaveProperty('error');
  expect((await call('request_review', { content: ' ' })).error).toMatch(
    /^invalid-request: content is empty/,
  );
  expect(desk.presented).toEqual([]);
});

test('asking again posts nothing, while it is pending or after a rejection', async () => {
  const { call, reject, desk } = await startServer();
  const [first, twin] = await Promise.all([1, 2].map(() => call('request_review', { content: DRAFT })));
  expect(twin.reviewId).toBe(first.reviewId);
  const [answer] = await Promise.all([call('wait_for_review', { reviewId: first.reviewId }), reject()]);
  expect(answer).toMatchObject({ status: 'rejected', approved: false, reason: 'Too generous' });
  expect(answer).not.toHaveProperty('content');
  expect(await call('request_review', { content: DRAFT, title: 'Please' })).toEqual(answer);
  expect(await call('revise_review', { reviewId: first.reviewId, content: DRAFT })).toEqual(answer);
  expect(desk.presented).toHaveLength(1);
});

test('a request for changes leads to a next round, which can be withdrawn', async () => {
  const { call, answer } = await startServer();
  const { reviewId } = await call('request_review', { content: DRAFT });
  await answer({ comments: [{ severity: 'major', text: 'Too much' }] }, { discount: 10 });
  const { suggestion, ...changes } = await call('wait_for_review', { reviewId });
  expect(changes).toMatchObject({ status: 'changes-requested', comments: [{ text: 'Too much', by: 'Ana' }] });
  const next = await call('revise_review', { reviewId, content: suggestion });
  expect([suggestion.discount, next.status, next.round]).toEqual([10, 'pending', 2]);
  expect(await call('request_review', { content: suggestion })).toEqual(next);
  expect(await call('withdraw_review', { reviewId: next.reviewId })).toMatchObject({ status: 'withdrawn' });
});

test("a server can neither read nor touch anyone else's review", async () => {
  const desk = startDesk();
  const [mine, theirs] = await Promise.all([startServer({}, desk), startServer({ name: 'other' }, desk)]);
  const others = [
    (await theirs.call('request_review', { content: DRAFT })).reviewId,
    (await desk.gate.open('Mine alone', 'all', 'desk:reviews')).id,
  ];
  for (const reviewId of others) {
    for (const [tool, more] of [
      ['wait_for_review'],
      ['withdraw_review'],
      ['revise_review', { content: 'x' }],
    ] as const)
      expect((await mine.call(tool, { reviewId, ...more })).error).toMatch(/^review-not-found/);
    expect((await desk.gate.get(reviewId)).status).toBe('pending');
  }
});

test("a draft that was rejected for another server is refused without that server's id or reason", async () => {
  const desk = startDesk();
  const [mine, theirs] = await Promise.all([startServer({}, desk), startServer({ name: 'other' }, desk)]);
  await Promise.all([theirs.call('request_review', { content: DRAFT }), desk.reject()]);
  expect(await mine.call('request_review', { content: DRAFT })).toEqual({
    status: 'rejected',
    approved: false,
    round: 1,
    next: expect.any(String),
  });
});

test("a gate that hangs is reported inside the client's 60 s", async () => {
  const desk = startDesk();
  let reached = () => {};
  const asked = new Promise<void>((resolve) => (reached = resolve));
  const get = () => new Promise<never>(() => reached());
  const { call } = await startServer({}, { ...desk, gate: { ...desk.gate, get } });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const waiting = call('wait_for_review', { reviewId: 'any' });
  await asked;
  vi.advanceTimersByTime(59_000);
  vi.useRealTimers();
  expect((await waiting).error).toMatch(/^store-unavailable: .*Nothing is approved/);
});

test('a cancelled wait leaves the review open, and silence differs from a dead channel', async () => {
  const { call, gate, desk } = await startServer();
  const { reviewId } = await call('request_review', { content: DRAFT });
  await expect(call('wait_for_review', { reviewId }, AbortSignal.timeout(50))).rejects.toThrow();
  await desk.next();
  expect((await gate.get(reviewId)).status).toBe('pending');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 25 * 3_600_000 });
  onTestFinished(() => void vi.useRealTimers());
  expect(await call('wait_for_review', { reviewId })).toMatchObject({
    status: 'reviewer-timeout',
    approved: false,
  });

  const dead = await startServer({ channel: '#nowhere' });
  const opened = await dead.call('request_review', { content: DRAFT });
  expect(await dead.call('wait_for_review', { reviewId: opened.reviewId })).toMatchObject({
    status: 'channel-unreachable',
    reason: expect.stringContaining('Slack is not set up'),
  });
});

test('the command refuses bad flags at the start, and ends with its input', async () => {
  const run = (...flags: string[]) => runCommand(['mcp', ...flags], { cwd: scratchFolder() });
  expect(
    await Promise.all([run(), run('--channel', 'inbox', '--wait', '2m'), run('--channel', 'inbox')]),
  ).toMatchObject([
    { code: 1, stderr: expect.stringContaining('--channel') },
    { code: 1, stderr: expect.stringContaining('--wait') },
    { code: 0, stdout: '' },
  ]);
});
