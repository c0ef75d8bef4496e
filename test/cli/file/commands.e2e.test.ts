import { chmodSync, cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { apply } from '../../../src/index.ts';
import { whyHeadless } from '../../../src/tools/file-review/page/launch-browser.ts';
import { fileUnderReview } from '../../tools/file-review/folder.ts';
import { callCommand } from '../../support/call-command.ts';
import { runCommand } from '../../support/command.ts';
import { executableFolder, scratchFolder } from '../../support/scratch.ts';

const REMOTE = ['CI', 'GITHUB_ACTIONS', 'BUILDKITE', 'JENKINS_URL', 'SSH_CONNECTION', 'SSH_TTY'];

function exampleFolder() {
  const cwd = scratchFolder();
  cpSync('examples/file-review', cwd, { recursive: true });
  return cwd;
}

test('--sample shows failing and passing closes, and checks itself', async () => {
  const { code, stdout } = await runCommand(['--sample'], { cwd: scratchFolder() });
  expect(stdout).toMatch(/^G1 [^]*^G2 [^]*is closed\.[^]*Every command ended as it should/m);
  expect(code).toBe(0);
});

test('the JSON of collect and status has the documented fields, and the last refused round exits 5', async () => {
  const cwd = exampleFolder();
  // A store that is set for the gate, and down, has no bearing on file review.
  const env = { REDIS_URL: 'redis://127.0.0.1:1' };
  const run = async (...words: string[]) => {
    const { code, stdout } = await callCommand(
      [...words, 'offer.md', '--state-dir', 'state', '--output', 'json'],
      { cwd, env },
    );
    return { code, ...JSON.parse(stdout) };
  };
  const collected = await run('collect', '--max-rounds', '1');
  expect(collected).toMatchObject({
    code: 0,
    batch: { blocking_open: 1 },
    problems: [],
    round: 1,
    rounds_remaining: 0,
  });
  expect(apply(readFileSync(join(cwd, 'offer.md'), 'utf8'), collected.feedback)).toContain(
    'reply this week,',
  );

  const status = await run('status');
  expect(status).toMatchObject({
    code: 2,
    artifact: join(cwd, 'offer.md'),
    rounds_collected: 1,
    max_rounds: 1,
    closed: false,
    sidecar: join(cwd, 'offer.review.md'),
    sidecar_present: true,
    status: 'collected',
    blocking_open: 1,
    would_refuse: [expect.stringMatching(/^G2 /), expect.stringMatching(/^G5 /)],
  });
  expect(await run('close')).toMatchObject({ code: 5, refusals: status.would_refuse });
  expect(existsSync(join(cwd, '.human-gate'))).toBe(false);
});

test('a passing close repeats the warnings, and collect says how to give the same answer twice', async () => {
  const offer = fileUnderReview();
  await offer.answer('ana', '## APPROVE\n```\n## BLOCKER b2\n```');
  await offer.open();
  const run = (command: string) => callCommand([command, 'offer.md'], { cwd: offer.folder });
  expect((await run('collect')).stderr).toContain('<!-- human-gate:v1 round=2 -->');
  expect((await run('close')).code).toBe(2);
  const waiver = ['close', 'offer.md', '--waive', 'The answer is the same.'];
  expect(await callCommand(waiver, { cwd: offer.folder })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Warning: Line 5: This looks like an objection'),
  });
});

test.skipIf(process.platform !== 'linux')(
  '--launch hands the page to the browser where there is one',
  async () => {
    const cwd = exampleFolder();
    const bin = executableFolder();
    writeFileSync(join(bin, 'xdg-open'), '#!/bin/sh\necho "$1" > launched');
    chmodSync(join(bin, 'xdg-open'), 0o755);
    const local = Object.fromEntries(REMOTE.map((name) => [name, undefined]));
    const env = { ...local, DISPLAY: ':0', PATH: bin + delimiter + process.env.PATH };
    await runCommand(['open', 'offer.md', '--launch'], { cwd, env });
    await expect
      .poll(() => readFileSync(join(cwd, 'launched'), 'utf8'))
      .toBe(`file://${cwd}/offer.review.html\n`);
  },
);

test('no browser is launched where nobody would see it', () => {
  for (const name of REMOTE)
    expect(whyHeadless({ [name]: '1', DISPLAY: ':0' }, 'linux')).toBe(`${name} is set`);
  expect(whyHeadless({}, 'linux')).toBe('there is no display');
  expect([whyHeadless({ WAYLAND_DISPLAY: 'w' }, 'linux'), whyHeadless({}, 'darwin')]).toEqual([
    undefined,
    undefined,
  ]);
});
