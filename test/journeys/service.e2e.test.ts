import { expect, onTestFinished, test } from 'vitest';
import { runCommand, startCommand, startProgram } from '../support/command.ts';
import { onBothStores } from '../support/gate.ts';
import { answerLink, signIn } from '../support/inbox.ts';
import { lacks } from '../support/programs.ts';
import { startRedis } from '../support/redis.ts';
import { scratchFolder } from '../support/scratch.ts';
import { API_KEY, spawnService } from '../support/service.ts';
import { approveWithEdits, DRAFT, startSlack } from '../support/slack.ts';

async function startWorkplace() {
  const workplace = await startSlack();
  const port = Number(workplace.env.HUMAN_GATE_PORT);
  const env = {
    ...workplace.env,
    HUMAN_GATE_PUBLIC_URL: `http://127.0.0.1:${port}`,
    HUMAN_GATE_ALLOWED_CHANNELS: 'slack,*@client.example',
  };
  return { ...workplace, port, env };
}

test('the command in the banner sends a first draft as it is pasted', async () => {
  const { stdout } = (await spawnService({ env: { HUMAN_GATE_API_KEYS: '' } })).output;
  const agent = startProgram('sh', ['-c', /echo '.*/.exec(stdout)![0]], { cwd: scratchFolder() });
  const admin = await signIn(/http\S+\/sign-in\/\w+/.exec(stdout)![0]);
  await admin.decide(await admin.next(), { choice: 'approve', edits: { body: 'We can offer 15% off.' } });
  expect(await agent.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('15% off') });
});

onBothStores((freshStore) => {
  test('a web process and a worker share the work, and log no content, link or secret', async () => {
    const { slack, mail, ana, port, ...workplace } = await startWorkplace();
    const env = { ...workplace.env, ...freshStore().env };
    const web = await spawnService({ port, env, args: ['--role', 'web'] });
    const gate = web.client();
    const options = {
      title: 'Project Heron',
      context: 'Margins are thin',
      stages: [{ channel: 'dana@client.example' }],
    };
    const { id } = await gate.open(DRAFT, 'all', '#outreach-review', options);
    await expect(web.client({ apiKey: 'a-wrong-secret' }).list()).rejects.toThrow('HUMAN_GATE_API_KEY');

    const worker = await spawnService({ env, args: ['--role', 'worker'] });
    await expect(fetch(`${worker.url}/healthz`)).rejects.toThrow('fetch failed');
    await approveWithEdits(ana, await slack.waitForMessage({ button: 'Reject' }), {
      body: 'We can offer 15% off.',
    });
    const link = (await mail.waitForMessage({ to: 'dana@client.example' })).links[0]!;
    await answerLink(link, { choice: 'approve', comments: [{ text: 'Sounds generous' }] });
    expect(await gate.wait(id!)).toMatchObject({
      approved: true,
      content: { body: 'We can offer 15% off.' },
    });
    await expect
      .poll(async () => (await fetch(`${web.url}/metrics`)).text())
      .toContain('deliveries_total{channel="email"} 1');

    const stopped = await Promise.all([web.stop(), worker.stop()]);
    expect(stopped.map(({ code }) => code)).toEqual([0, 0]);
    const [webEvents, workerEvents] = stopped.map(({ stderr }) =>
      stderr
        .split('\n')
        .filter((line) => line !== '')
        .map((line) => JSON.parse(line).msg),
    );
    expect(webEvents).toEqual(expect.arrayContaining(['opened', 'decided', 'ended']));
    expect(webEvents).not.toContain('delivered');
    expect(workerEvents).toContain('delivered');

    const printed = stopped.map(({ stdout, stderr }) => stdout + stderr).join('');
    const words = ['% off', DRAFT.to, 'Heron', 'Margins', 'generous'];
    const secrets = [link.slice(-40), API_KEY, 'a-wrong-secret', env.SLACK_BOT_TOKEN, env.SLACK_APP_TOKEN];
    expect([...words, ...secrets].filter((text) => printed.includes(text))).toEqual([]);
  });
});

test.skipIf(lacks('redis'))(
  'after a move to Redis, the card and the link that were out still decide',
  async () => {
    const { slack, mail, ana, port, env } = await startWorkplace();
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const before = await spawnService({ port, env });
    const gate = before.client();
    const results = Promise.all([
      gate.humanGate(DRAFT, 'all', '#outreach-review'),
      gate.humanGate(DRAFT, 'all', 'dana@client.example'),
    ]);
    const card = await slack.waitForMessage({ button: 'Reject' });
    const { links } = await mail.waitForMessage({ to: 'dana@client.example' });
    await before.printed(/"delivered"[^]*"delivered"/);
    await before.stop();

    const moved = { port, cwd: before.cwd, env: { ...env, REDIS_URL: redis.url } };
    await runCommand(['export', 'backup.jsonl'], { cwd: before.cwd });
    expect((await runCommand(['import', 'backup.jsonl'], moved)).stdout).toContain('2 reviews (2 pending)');
    await spawnService(moved);
    await approveWithEdits(ana, card, { subject: 'Prices' });
    await answerLink(links[0]!, { choice: 'approve' });
    expect(await results).toMatchObject([
      { approved: true, content: { subject: 'Prices' } },
      { approved: true },
    ]);
  },
);

test('doctor --send walks a person through a click, an edit and a reply in Slack', async () => {
  const { slack, ana, env } = await startWorkplace();
  const doctor = startCommand(['doctor', '--send', '#outreach-review'], { cwd: scratchFolder(), env });
  const card = (text: string) => slack.waitForMessage({ text, button: 'Reject' });
  await ana.click(await card('Test 1'), 'Approve');
  await approveWithEdits(ana, await card('Test 2'), { subject: 'Change the word blue to blue.' });
  await ana.reply(await card('Test 3'), 'reject: only a test');
  expect(await doctor.exited).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/ok +click.*\nok +edit .*byte for byte.*\nok +reply/),
  });
});
