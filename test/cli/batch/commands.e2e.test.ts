import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countCampaign } from '../../../src/gate/campaign/campaign.ts';
import { runCommand } from '../../support/command.ts';
import { deskChannel } from '../../support/gate.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { startService } from '../../support/service.ts';

const linesOf = (stdout: string) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .toSorted((a, b) => a.row - b.row);

test('a spreadsheet is reviewed over two runs without duplicates, and stats says what reviewers did', async () => {
  const people = deskChannel();
  const { env } = await startService({ channels: [people.channel] });
  const cwd = scratchFolder();
  const run = (...args: string[]) => runCommand(args, { cwd, env });
  function ask(names: string[], ...flags: string[]) {
    const rows = names.map((name) => `${name}@client.example,A big 40% off today`);
    writeFileSync(join(cwd, 'spring.csv'), ['to,body', ...rows].join('\n'));
    return run('ask', '--batch', 'spring.csv', '--channel', 'desk:sales', ...flags);
  }

  const first = await ask(['sam', 'kim'], '--no-wait');
  expect([first.code, linesOf(first.stdout).map(({ status }) => status)]).toEqual([
    4,
    ['pending', 'pending'],
  ]);
  const second = ask(['lee', 'kim', 'sam']);
  for (const view of [await people.next(), await people.next()]) {
    const content = { ...(view.content as object), body: 'A modest 15% off this week' };
    await people.answer(view, 'ana', { verdict: 'approve', content });
  }
  await people.answer(await people.next(), 'ana', { verdict: 'reject', reason: 'A customer already.' });
  const { code, stdout } = await second;
  expect(code).toBe(2);
  expect(linesOf(stdout).map(({ row, outcome, content }) => [row, outcome, content?.to])).toEqual([
    [2, 'rejected', undefined],
    [3, 'approved', 'kim@client.example'],
    [4, 'approved', 'sam@client.example'],
  ]);
  const total = async (owner: string) =>
    (await countCampaign(people.desk(), { name: 'spring', owner })).total;
  expect([await total('agent'), await total('other')]).toEqual([3, 0]);

  const [json, text, pairs, none] = await Promise.all([
    run('stats', '--output', 'json', '--campaign', 'spring', '--since', '1h'),
    run('stats'),
    run('stats', '--pairs'),
    run('stats', '--until', '2020-01-01'),
  ]);
  expect(JSON.parse(json.stdout)).toMatchObject({
    approvalRate: 2 / 3,
    editRate: 1,
    commonestReasons: [{ reason: 'A customer already.', count: 1 }],
  });
  expect(text.stdout).toContain('2  "big 40%" → "modest 15%"');
  expect(linesOf(pairs.stdout).map(({ before, after }) => [before.body, after.body])).toEqual(
    Array.from({ length: 2 }, () => ['A big 40% off today', 'A modest 15% off this week']),
  );
  expect(none.stdout).toBe('No reviews match.\n');
});

test('a corrected row names its old version, and only unanswered drafts are asked again', async () => {
  const people = deskChannel();
  const { env } = await startService({ channels: [people.channel] });
  const cwd = scratchFolder();
  function ask(body: string, ...flags: string[]) {
    writeFileSync(join(cwd, 'spring.csv'), `to,body\nsam@client.example,${body}`);
    return runCommand(['ask', '--batch', 'spring.csv', '--channel', 'desk:sales', ...flags], { cwd, env });
  }
  const idOf = ({ stdout }: { stdout: string }): string => linesOf(stdout)[0].reviewId;

  const old = idOf(await ask('Helo', '--no-wait'));
  const expired = await ask('Hello', '--timeout', '300ms');
  expect(expired.stderr).toMatch(
    new RegExp(`Still waiting[^]*${old}[^]*changed since: row 2[^]*--withdraw-old[^]*--ask-again`),
  );
  const again = await ask('Hello', '--ask-again', '--withdraw-old', '--no-wait');
  expect([expired.code, again.code]).toEqual([6, 4]);
  expect(again.stderr).toContain(`Old draft ${old} is withdrawn.`);
  expect(idOf(await ask('Hello', '--no-wait'))).toBe(idOf(again));
  const changedBack = await ask('Helo', '--ask-again', '--no-wait');
  expect(linesOf(changedBack.stdout)).toMatchObject([{ status: 'pending' }]);
});

test('a bad row is named by its number, and nothing is printed as a result', async () => {
  const input = '{"body":"Hi"}\n\n{}\n';
  const ran = await runCommand(['ask', '--batch', '-', '--level', 'none'], { cwd: scratchFolder(), input });
  expect(ran).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('Row 3: content is empty'),
  });
});
