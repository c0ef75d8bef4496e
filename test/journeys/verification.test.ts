import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../cli/verify/scratch-repository.ts';
import { runCommand } from '../support/command.ts';
import { lacks } from '../support/programs.ts';

const REPORT = 'outputs/verification/T-1.json';

describe.skipIf(lacks('git', 'ssh-keygen'))('a task', () => {
  test('is blocked, fixed, overridden, and blocked again by a later commit', async () => {
    const { run, commit, read, write, newKey, git, home, env } = scratchRepository();
    const { key, signers } = newKey('ana@example.com');
    const verify = () => run(['verify', 'T-1', '--signers', signers]);
    const record = () => run(['record', '--', 'sh', 'test.sh']);
    const codes = () => JSON.parse(read(REPORT)).findings.map(({ code }: { code: string }) => code);

    commit({ 'src/answer.txt': 'wrong\n', 'deploy/release.sh': 'echo changed\n' });
    expect((await record()).code).toBe(1);
    expect(await verify()).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('T-1 is blocked by 2 findings'),
    });
    expect(codes()).toEqual(['acceptance.failed', 'scope.forbidden', 'coverage.missing']);

    write({ 'src/answer.txt': 'right again\n' });
    expect((await record()).code).toBe(0);
    commit();
    expect((await verify()).code).toBe(2);
    expect(codes()).toEqual(['scope.forbidden', 'coverage.missing']);

    const override = ['override', 'T-1', 'scope.forbidden', '--reason', 'The release script had to move.'];
    expect((await run(override)).code).toBe(1);
    expect((await run([...override, '--key', key])).code).toBe(0);
    commit();
    expect(await verify()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Lifted by ana@example.com: The release script had to move.'),
    });

    git('clone', '.', `${home}/elsewhere`);
    const elsewhere = await runCommand(['verify', 'T-1', '--signers', signers], {
      cwd: `${home}/elsewhere`,
      env: { ...env, TZ: 'Asia/Tokyo', LC_ALL: 'tr_TR.UTF-8' },
    });
    expect(elsewhere.code).toBe(0);
    expect(read(`../elsewhere/${REPORT}`)).toBe(read(REPORT));

    commit({ 'src/answer.txt': 'right, with more\n' });
    expect((await verify()).code).toBe(2);
    expect(codes()).toEqual(['acceptance.stale', 'scope.forbidden', 'coverage.missing', 'override.stale']);
  });

  test('cannot name its own signers or secret in .env', async () => {
    const { run, commit, write, newKey } = scratchRepository({ '.gitignore': '.env\n' });
    const { key, signers } = newKey('ana@example.com');
    commit({ 'deploy/release.sh': 'echo changed\n' });
    await run(['override', 'T-1', 'scope.forbidden', '--reason', 'Trust me.', '--key', key]);
    write({ '.env': `HUMAN_GATE_SIGNERS=${signers}\nVERIFY_OVERRIDE_SECRET=mine\n` });

    expect((await run(['verify', 'T-1', '--rerun'])).code).toBe(2);
    expect(await run(['verify', 'T-1', '--allow-hmac'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('VERIFY_OVERRIDE_SECRET'),
    });
    expect((await run(['verify', 'T-1', '--rerun'], { HUMAN_GATE_SIGNERS: signers })).code).toBe(0);
  });
});
