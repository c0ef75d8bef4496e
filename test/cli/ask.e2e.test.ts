import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCommand, startCommand } from '../support/command.ts';
import { scratchFolder } from '../support/scratch.ts';
import { openEditor, reject, startSlack, submit } from '../support/slack.ts';

const ASK = ['ask', '--channel', '#outreach-review'];

test("the project's README goes out through Slack and comes back with one edit and no other change", async () => {
  const { slack, env, ana } = await startSlack({ quirks: { inputCrlf: true, inputTrimmed: true } });
  const cwd = scratchFolder();
  writeFileSync(
    join(cwd, '.env'),
    Object.entries(env)
      .map(([name, value]) => `${name}=${value}\r\n`)
      .join(''),
  );
  const asking = runCommand([...ASK, join(process.cwd(), 'README.md'), '--level', 'all'], { cwd });

  const card = await slack.waitForMessage({ button: 'Edit' });
  const modal = await openEditor(ana, card);
  const first = modal.fields.find(({ label }) => label.startsWith('Text'))!;
  modal.fill(first.label, String(first.value).replace('approval gate', 'sign-off gate'));
  await submit(modal, 'Approve');

  const { code, stdout, stderr } = await asking;
  expect([code, stdout]).toEqual([
    0,
    readFileSync('README.md', 'utf8').replace('approval gate', 'sign-off gate'),
  ]);
  expect(stderr).toMatch(/is waiting in #outreach-review[^]*approved by Ana Silva, with 1 edit/);
  expect(card.buttons).toEqual([]);
});

test('Ctrl-C ends the wait, the same key takes it up again, and a rejection prints no content', async () => {
  const { slack, env, ana } = await startSlack();
  const launch = { cwd: scratchFolder(), env, input: '{"to": "sam@example.com", "body": "Hi"}' };
  const first = startCommand([...ASK, '--key', 'k'], launch);
  const card = await slack.waitForMessage({ button: 'Reject' });
  await first.printed(/is waiting/);
  expect(await first.stop('SIGINT')).toMatchObject({
    code: 4,
    stdout: '',
    stderr: expect.stringContaining('human-gate wait'),
  });

  const second = runCommand([...ASK, '--key', 'k'], launch);
  await slack.waitForSockets(1);
  await reject(ana, card, 'wrong price');
  expect(await second).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('wrong price') });
  expect(slack.messages({ from: 'human-gate', thread: false })).toHaveLength(1);
});

test('level none prints the draft, and an unreachable channel exits 7', async () => {
  const launch = { cwd: scratchFolder(), input: '[Draft] Hi\r\n' };
  expect(await runCommand(['ask', '--level', 'none'], launch)).toMatchObject({
    code: 0,
    stdout: launch.input,
  });
  const { code, stdout } = await runCommand([...ASK, '--no-wait', '--output', 'json'], launch);
  expect([code, JSON.parse(stdout).error.code]).toEqual([7, 'channel-unreachable']);
});

test.each([
  [['--level', 'some'], 'Hi', 'none, external, all'],
  [['missing.md'], '', 'no such file'],
  [[], '{"to": "sam', 'cannot be read as JSON'],
  [[], '[{"to": "sam", "to": "kim"}]', '/0/to is given twice'],
  [[], '{"order": 12345678901234567890}', '12345678901234567890'],
  [['--timeout', '30'], 'Hi', 'timeout'],
])('ask %j with %j exits 1 and says %j', async (flags, input, cause) => {
  expect(await runCommand([...ASK, ...flags], { cwd: scratchFolder(), input })).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining(cause),
  });
});
