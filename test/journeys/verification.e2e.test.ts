import { describe, expect, test } from 'vitest';
import { scratchRepository } from '../tools/verify/scratch-repository.ts';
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

  test('in existing files is lifted by the HMAC rows that Python signed', async () => {
    const { run, write, git } = scratchRepository();
    // The number was searched for, so that this commit's id starts with the abc1234 that the rows name.
    const stamp = 'A <a@example.com> 0 +0000';
    write({
      '../commit': `tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904\nauthor ${stamp}\ncommitter ${stamp}\n\nStart 0106637401\n`,
    });
    git('update-ref', 'HEAD', git('hash-object', '-t', 'commit', '-w', '../commit'));
    write({
      'feedback_record.jsonl':
        '{"command": ["sh", "test.sh"], "exit_code": 0, "started_at": 1700000000.25}\n',
      'outputs/scope/closed/T-1.report.json':
        '{"in_scope_writes": [], "off_scope_writes": [], "forbidden_writes": ["deploy/release.sh"]}',
    });
    const row =
      '"task_id": "T-1", "finding_code": "scope.forbidden", "user_id": "alice", "head_commit": "abc1234"';
    for (const [rest, reason] of [
      [
        '"reason": "caf\\u00e9 ok", "ts": 1700000000.5, "signature": "1edde4e81b890866f16e897471b6d0a0"',
        'café ok',
      ],
      ['"reason": "ok", "ts": 1700000000.0, "signature": "00f0299f97b82d6a77e7e0a1000f140f"', 'ok'],
    ]) {
      write({ 'outputs/verification/overrides.jsonl': `{${row}, ${rest}}\n` });
      expect(
        await run(['verify', 'T-1', '--allow-hmac'], { VERIFY_OVERRIDE_SECRET: 'test-secret' }),
      ).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(`Lifted by alice: ${reason}`),
      });
    }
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
