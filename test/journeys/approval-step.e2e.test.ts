import { describe, expect, onTestFinished, test } from 'vitest';
import { startSandbox } from '../../src/sandbox/index.ts';
import { startModelServer, verdict, type Answer } from '../tools/judge/model-server.ts';
import { scratchRepository } from '../tools/verify/scratch-repository.ts';
import { runCommand, startCommand } from '../support/command.ts';
import { lacks } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';

const CHANNEL = '#outreach-review';
const input = 'We can offer 40% off.';
const JUDGE = [
  'judge',
  '--rubric',
  'No discount above 15%.',
  '--anchor',
  'Offer to Sam',
  '--channel',
  CHANNEL,
];
const MODELS_OPINION = /model['’]s opinion/i;

async function workspace() {
  const sandbox = await startSandbox({
    timing: { ackMs: 60_000, triggerMs: 60_000, rateLimitSpeed: Infinity },
  });
  onTestFinished(() => sandbox.close());
  const { slack } = sandbox;
  const env = { ...sandbox.env, HUMAN_GATE_PORT: '0', HUMAN_GATE_DATA_DIR: scratchFolder() };
  const card = () => slack.waitForMessage({ channel: 'outreach-review', button: 'Approve' });
  const everythingOn = (message: Awaited<ReturnType<typeof card>>) =>
    [message, ...message.replies].map(({ text }) => text).join('\n');
  return { slack, env, card, everythingOn };
}

test('with no key, an agent review reaches a person in Slack with the reason, and is picked up later', async () => {
  const { slack, env, card } = await workspace();
  const cwd = scratchFolder();
  const step = await runCommand([...JUDGE, '--escalate-on', 'none', '--output', 'json'], { cwd, env, input });
  const { reviewId, ...result } = JSON.parse(step.stdout);
  const reason = 'No model judged this: HUMAN_GATE_JUDGE_KEY is not set.';
  expect([step.code, result]).toEqual([4, { pass: false, reason, status: 'waiting_human' }]);

  const message = await card();
  expect(message.text).toContain('Offer to Sam');
  expect(message.text).toContain(reason);
  expect(message.text).not.toMatch(MODELS_OPINION);

  await expect.poll(() => slack.sockets).toBe(0);
  const resumed = startCommand(['wait', reviewId], { cwd, env });
  await slack.waitForSockets(1);
  await slack.person('ana').click(message, 'Approve');
  expect(await resumed.exited).toMatchObject({ code: 0, stdout: input });
});

test("a model's objection is labelled as its opinion, and a person has the last word", async () => {
  const { slack, env, card } = await workspace();
  const model = await startModelServer(verdict(false, '40% is over the limit. <!channel>'));
  const step = startCommand([...JUDGE, '--wait'], {
    cwd: scratchFolder(),
    env: { ...env, ...model.env },
    input,
  });

  const message = await card();
  expect(message.text).toContain('40% is over the limit. <!channel>');
  expect(message.text).toMatch(MODELS_OPINION);
  await slack.waitForSockets(1);
  await slack.person('ana').click(message, 'Approve');
  expect(await step.exited).toMatchObject({ code: 0, stderr: expect.stringMatching(MODELS_OPINION) });
  expect(slack.violations()).toEqual([]);
});

test("the command exits by the model's verdict when nobody is asked", async () => {
  const { env } = await startModelServer(verdict(true, 'Fine.'), verdict(false, 'Too much.'));
  const judge = () => runCommand([...JUDGE, '--escalate-on', 'none'], { cwd: scratchFolder(), env, input });
  expect(await judge()).toMatchObject({
    code: 0,
    stdout: "A model's opinion, not an approval: it passes. Fine.\n",
  });
  expect(await judge()).toMatchObject({
    code: 2,
    stdout: "A model's opinion: it does not pass. Too much.\n",
  });
});

test('a first run says that the inbox needs a reviewer, and one who is added can answer', async () => {
  const place = { cwd: scratchFolder(), env: { HUMAN_GATE_PORT: '0' } };
  const first = await runCommand(['judge'], { ...place, input });
  expect(first).toMatchObject({ code: 4, stderr: expect.stringContaining('human-gate reviewer add NAME') });

  const { secret } = JSON.parse(
    (await runCommand(['reviewer', 'add', 'Ana', '--output', 'json'], place)).stdout,
  );
  const env = { ...place.env, HUMAN_GATE_REVIEWER_SECRET: secret };
  expect((await runCommand(['approve', first.stdout.trim()], { ...place, env })).code).toBe(0);
  expect((await runCommand(['judge'], { ...place, input })).stderr).not.toContain('no reviewer');
});

describe.skipIf(lacks('git'))('a task sent on to a person', () => {
  test("goes only once it passes, with its diff and a model's notes, and a refusal leaves the report alone", async () => {
    const { slack, env, card, everythingOn } = await workspace();
    let asked = 0;
    const notes: Answer = (response, body) =>
      verdict(!body.messages[0].content.includes('injection'), `Unchecked input (${++asked}).`)(
        response,
        body,
      );
    const model = await startModelServer(notes);
    const repository = scratchRepository();
    const { commit, read, root } = repository;
    const verify = () =>
      startCommand(['verify', 'T-1', '--rerun', '--channel', CHANNEL], {
        cwd: root,
        env: { ...repository.env, ...env, ...model.env },
      }).exited;

    commit({ 'src/answer.txt': 'wrong\n' });
    expect((await verify()).code).toBe(2);
    expect([slack.messages(), model.requests]).toEqual([[], []]);

    commit({ 'src/answer.txt': 'right at last\n' });
    const sent = verify();
    const message = await card();
    const report = read('outputs/verification/T-1.json');
    expect(JSON.parse(report).passed).toBe(true);
    for (const text of [
      '+right at last',
      'There is no coverage report.',
      'Unchecked input',
      MODELS_OPINION,
    ]) {
      expect(everythingOn(message)).toMatch(text);
    }

    await slack.waitForSockets(1);
    await slack.person('ana').reply(message, 'reject: explain the change');
    const refusal = {
      code: 2,
      stdout: expect.stringContaining('T-1 was reopened by Ana Silva: explain the change'),
    };
    expect(await sent).toMatchObject(refusal);
    expect(JSON.parse(read('outputs/verification/T-1.review.json')).status).toBe('reopened');
    expect(read('outputs/verification/T-1.json')).toBe(report);

    expect(await verify()).toMatchObject(refusal);
    expect(slack.messages({ thread: false, from: 'human-gate' })).toHaveLength(1);
  });

  test('is asked about afresh after nobody answered, and passes on approval', async () => {
    const { slack, env, card } = await workspace();
    const { commit, run } = scratchRepository();
    commit({ 'src/answer.txt': 'right at last\n' });
    const verify = (...more: string[]) =>
      run(['verify', 'T-1', '--rerun', '--channel', CHANNEL, ...more], env);
    expect([6, 7]).toContain((await verify('--timeout', '1s')).code);

    await expect.poll(() => slack.sockets).toBe(0);
    const earlier = slack.messages().at(-1);
    const again = verify('--output', 'json');
    await slack.waitForSockets(1);
    const message = await (earlier ? slack.waitForMessage({ button: 'Approve', after: earlier }) : card());
    await slack.person('ana').click(message, 'Approve');
    const { code, stdout } = await again;
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { passed: true, review: { status: 'accepted' } }]);
  });
});
