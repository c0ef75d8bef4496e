import { join } from 'node:path';
import { expect, test } from 'vitest';
import { BLOCKING, policyFolder } from '../operations/policy/policy-folder.ts';
import { callCommand } from '../support/call-command.ts';
import { deskChannel, startGate } from '../support/gate.ts';

const bigDiscount = (limit: number, channel = 'desk:finance') => `  - name: big-discount
    when: has(content.discount) && content.discount > ${limit}
    require: { channel: '${channel}', approvers: [ana, ben] }
`;

function startFolder(text: string) {
  const files = policyFolder(text);
  const policy = (args: string, input = '') =>
    callCommand(['policy', ...args.split(' ')], {
      cwd: files.folder,
      env: { HUMAN_GATE_POLICY: 'policy.yaml' },
      input,
    });
  return { ...files, policy };
}

test('check runs the examples, and fails with the line of a wrong one or of a mistake', async () => {
  const example = 'examples:\n  - { name: Sam, content: { to: sam@a.example }, matches: [blocked] }';
  const { policy, write } = startFolder(BLOCKING + bigDiscount(20) + example);
  expect(await policy('check')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /lists.blocked: 1 entry\nNo example matches: big-discount\nExamples: 1 passed.*\n.*doctor checks them/,
    ),
  });
  write('blocked.txt', 'kim@a.example');
  expect(await policy('check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('policy.yaml:12: "Sam": blocked should match, and does not.'),
  });
  write('next.yaml', BLOCKING.replace('deny', 'denny'));
  expect(await policy('check next.yaml')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('next.yaml:7'),
  });
});

test('explain says what a draft needs and why, and exits with 2 for a denial', async () => {
  const { policy } = startFolder(BLOCKING + bigDiscount(20));
  expect(await policy('explain', '{"discount":"60%"}')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /big-discount \(policy.yaml:8\)[^]*needs a number[^]*ana or ben at desk:finance/,
    ),
  });
  expect((await policy('explain', 'Hello')).stdout).toMatch(
    /plain text, with no fields[^]*would be auto-approved/,
  );
  expect((await policy('explain --level none', '{"discount":60}')).code).toBe(2);
  const { code, stdout } = await policy('explain --recipients SAM@a.example --output json', 'Hello');
  expect([code, JSON.parse(stdout)]).toMatchObject([
    2,
    { recipients: ['sam@a.example'], matches: [{ name: 'blocked' }] },
  ]);
});

test('replay lists the stored reviews that a changed policy would treat differently', async () => {
  const { folder, path, policy, write } = startFolder(BLOCKING + bigDiscount(20));
  const gate = startGate({
    policy: path,
    dataDir: join(folder, '.human-gate'),
    channels: [deskChannel().channel],
  });
  for (const discount of [5, 15, 60])
    await gate.open({ discount }, 'policy', undefined, { title: `${discount} off` });
  await expect(gate.open({ to: 'sam@a.example' }, 'policy')).rejects.toThrow('opted out');
  await gate.close();

  expect((await policy('replay --since 30d')).stdout).toContain('0 of 4 reviews');
  write('next.yaml', `version: 1\nrules:\n${bigDiscount(10, 'desk:board')}`);
  const { stdout } = await policy('replay next.yaml --since 30d');
  for (const row of [/15 off +\+big-discount/, /60 off +~big-discount/, /-blocked/, /3 of 4 reviews/])
    expect(stdout).toMatch(row);
  expect((await policy('replay --since 2999-01-01')).stdout).toContain('No reviews');
});
