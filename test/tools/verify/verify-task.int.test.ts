import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { blocks } from '../../../src/tools/verify/checks/report.ts';
import { findProject, OVERRIDES, RECORDS } from '../../../src/tools/verify/task/project.ts';
import { signOverride } from '../../../src/tools/verify/task/sign-override.ts';
import { verifyTask, type VerifyFlags } from '../../../src/tools/verify/task/verify-task.ts';
import { digestOfWorkTree } from '../../../src/tools/verify/task/work-tree.ts';
import { lacks } from '../../support/programs.ts';
import { CONTRACT, CONTRACT_FILE, scratchRepository } from './scratch-repository.ts';

const SCOPE_REPORT = 'outputs/scope/closed/T-1.report.json';
const PASSED = '{"command": "sh test.sh", "exit_code": 0}\n';

function task(files: Record<string, string> = {}) {
  const repository = scratchRepository({ [RECORDS]: PASSED, ...files });
  const project = (folder = '.') =>
    findProject({ ...process.env, ...repository.env }, () => {}, join(repository.root, folder));
  const verified = (flags: VerifyFlags = {}, folder?: string) => verifyTask(project(folder), 'T-1', flags);
  const findings = async (flags?: VerifyFlags, folder?: string) =>
    (await verified(flags, folder)).report.findings.filter(({ code }) => code !== 'coverage.missing');
  const blockers = async (flags?: VerifyFlags, folder?: string) =>
    (await findings(flags, folder)).filter(blocks).map(({ code }) => code);
  return { ...repository, project, verified, findings, blockers };
}
type Task = ReturnType<typeof task>;

describe.skipIf(lacks('git'))('a forbidden write', () => {
  const edit = { 'deploy/release.sh': 'echo changed\n' };
  const hiddenBy = (flag: string) => (t: Task) => (
    t.git('update-index', flag, 'deploy/release.sh'),
    t.write(edit)
  );

  test.each<[string, (t: Task) => unknown]>([
    ['in an earlier commit', (t) => (t.commit(edit), t.commit({ 'src/b': 'b' }))],
    ['not yet committed', (t) => t.write(edit)],
    ['an untracked file in a new folder', (t) => t.write({ 'deploy/new/a': 'a' })],
    ['a name that git would quote', (t) => t.commit({ 'deploy/é "x"\n.sh': 'a' })],
    ['a deletion', (t) => rmSync(join(t.root, 'deploy'), { recursive: true })],
    ['a rename into the allowed files', (t) => (t.git('mv', 'deploy/release.sh', 'src/'), t.commit())],
    ['a change of mode', (t) => t.git('update-index', '--chmod=+x', 'deploy/release.sh')],
    [
      'staged and then undone on disk',
      (t) => (t.write(edit), t.git('add', '.'), t.write({ 'deploy/release.sh': 'echo release\n' })),
    ],
    ['marked assume-unchanged', hiddenBy('--assume-unchanged')],
    ['marked skip-worktree', hiddenBy('--skip-worktree')],
    [
      'committed on the main branch',
      (t) => (t.git('switch', 'main'), t.commit(edit), t.commit({ 'src/b': 'b' })),
    ],
    ['on a detached head', (t) => (t.commit(edit), t.git('switch', '--detach'))],
    ['behind a tag named main', (t) => (t.commit(edit), t.git('tag', 'main'))],
  ])('is found when it is %s', async (_, act) => {
    const t = task();
    act(t);
    expect(await t.blockers()).toEqual(['scope.forbidden']);
  });

  test('is found even when it is named as the coverage baseline', async () => {
    const t = task();
    t.write({ 'deploy/baseline.json': '{"current": 0.1}' });
    expect(
      await t.blockers({
        coverage: join(t.root, 'none'),
        previousCoverage: join(t.root, 'deploy/baseline.json'),
      }),
    ).toEqual(['scope.forbidden']);
  });

  test("on the main branch since the fork is not the task's", async () => {
    const t = task();
    t.commit({ 'src/b': 'b' });
    t.git('switch', 'main');
    t.commit(edit);
    t.git('switch', 'task');
    expect(await t.findings()).toEqual([]);
  });

  test('cannot hide in a shallow clone', async () => {
    const t = task();
    t.commit(edit);
    t.git('clone', '--depth=1', `file://${t.root}`, '../shallow');
    expect(await t.blockers({ rerun: true }, '../shallow')).toEqual(['scope.unknown']);
  });

  test('cannot hide behind a scope report once the base is given', async () => {
    const t = task();
    t.commit({ ...edit, [SCOPE_REPORT]: '{"forbidden_writes": []}' });
    expect(await t.findings()).toMatchObject([{ code: 'scope.unreported', severity: 'warn' }]);
    expect(await t.blockers({ base: 'main' })).toEqual(['scope.forbidden']);
  });

  test('is found uncommitted even when nothing says where the task began', async () => {
    const t = task();
    t.git('switch', 'main');
    t.git('rm', '-r', '--cached', 'outputs');
    t.git('commit', '--amend', '--message', 'Start');
    t.git('commit', '--allow-empty', '--message', 'Earlier work');
    expect(await t.findings()).toMatchObject([{ code: 'scope.unknown', severity: 'warn' }]);
    t.write(edit);
    expect(await t.blockers()).toEqual(['scope.forbidden']);
  });

  test('cannot be allowed by editing the contract', async () => {
    const t = task();
    t.commit({ ...edit, [CONTRACT_FILE]: JSON.stringify({ ...CONTRACT, forbidden_files: [] }) });
    expect(await t.blockers({ strict: true })).toContain('contract.changed');
    expect(await t.blockers({ base: 'main' })).toEqual(['contract.changed']);
    expect(await t.blockers({ contract: `main:${CONTRACT_FILE}` })).toEqual(['scope.forbidden']);
  });

  test('is found under its absolute path in a scope report, with no repository', async () => {
    const t = task();
    rmSync(join(t.root, '.git'), { recursive: true });
    const report = {
      in_scope_writes: [join(t.root, 'deploy/a')],
      off_scope_writes: [],
      forbidden_writes: [],
    };
    t.write({ [SCOPE_REPORT]: JSON.stringify(report) });
    expect(await t.findings()).toMatchObject([{ code: 'scope.forbidden', files: ['deploy/a'] }]);
  });
});

describe.skipIf(lacks('git'))('verifying', () => {
  test('in a package of a monorepo reads paths from that package', async () => {
    const t = task({ [`web/${CONTRACT_FILE}`]: JSON.stringify(CONTRACT), [`web/${RECORDS}`]: PASSED });
    t.commit({ 'web/src/a': 'a', 'web/deploy/b': 'b', 'src/c': 'c' });
    expect((await t.findings({}, 'web/src')).map(({ files }) => files)).toEqual([['deploy/b'], ['../src/c']]);
  });

  test("counts a new contract of another task as this one's write only in a cross-check", async () => {
    const t = task();
    t.write({ 'outputs/scope/closed/T-2.json': '{}' });
    expect(await t.findings()).toEqual([]);
    expect(await t.findings({ base: 'main' })).toMatchObject([{ code: 'scope.off_scope' }]);
  });

  test('keeps a record fresh when the coverage report is written after it', async () => {
    const t = task();
    t.write({ '.coverage': 'left by the tests' });
    const record = { command: 'sh test.sh', exit_code: 0, tree: digestOfWorkTree(t.project()) };
    t.write({ [RECORDS]: JSON.stringify(record), 'coverage.json': '{"current": 0.9}' });
    expect(await t.blockers({ coverage: join(t.root, 'coverage.json') })).toEqual([]);
  });

  test("with --rerun keeps the gate's secrets from the task's code", async () => {
    const t = task({
      'test.sh': 'test -z "$HUMAN_GATE_JUDGE_KEY$HUMAN_GATE_REVIEWER_SECRET$VERIFY_OVERRIDE_SECRET"',
    });
    Object.assign(t.env, {
      HUMAN_GATE_JUDGE_KEY: 'a',
      HUMAN_GATE_REVIEWER_SECRET: 'b',
      VERIFY_OVERRIDE_SECRET: 'c',
    });
    expect(await t.blockers({ rerun: true })).toEqual([]);
  });

  test('leaves the index and the objects as they were', async () => {
    const t = task();
    t.write({ 'src/new': 'new' });
    const objects = t.git('count-objects');
    await t.verified({ channel: 'inbox' });
    expect([t.git('count-objects'), t.git('diff', '--cached')]).toEqual([objects, '']);
  });

  test("gives a diff with untracked and disguised files, and without the gate's own", async () => {
    const t = task();
    t.commit({ 'src/.gitattributes': '* -diff\n', 'src/answer.txt': 'right, and hidden\n' });
    t.write({ 'src/new': 'untracked\n', [RECORDS]: PASSED + PASSED });
    const { diff } = await t.verified({ channel: 'inbox' });
    expect(diff?.patch).toContain('+right, and hidden');
    expect(diff?.patch).toContain('+untracked');
    expect(diff?.patch).not.toContain(RECORDS);
  });

  test('says which committed changes the diff does not show', async () => {
    const t = task();
    t.commit({ 'src/answer.txt': 'right, with a trap\n', 'src/b': 'b' });
    t.write({ 'src/answer.txt': 'right\n', 'src/c': 'c' });
    expect((await t.verified({ channel: 'inbox' })).diff?.unshown).toEqual(['src/answer.txt']);
  });

  test('reads files as Windows saves them', async () => {
    const t = task();
    t.write({
      [CONTRACT_FILE]: `\ufeff${JSON.stringify(CONTRACT, undefined, 2).replaceAll('\n', '\r\n')}`,
      [RECORDS]: Buffer.from(`\ufeff\r\n${PASSED.trim()}\r\n\r\n`, 'utf16le'),
    });
    expect(await t.findings()).toEqual([]);
  });

  test('compares two coverage reports, and requires the reports that are named', async () => {
    const t = task();
    const lcov = (hit: number) => `SF:a\nLF:100\nLH:${hit}\nend_of_record\n`;
    t.write({ 'now.info': lcov(85), '../before.info': lcov(90) });
    const coverage = join(t.root, 'now.info');
    expect(await t.findings({ coverage, previousCoverage: join(t.home, 'before.info') })).toMatchObject([
      { code: 'coverage.regression', detail: 'Coverage fell from 90% to 85%.' },
    ]);
    await expect(t.verified({ previousCoverage: coverage })).rejects.toThrow('needs --coverage');
    const gone = join(t.root, 'gone');
    expect(await t.blockers({ coverage, previousCoverage: gone, rules: gone })).toEqual([
      'input.invalid',
      'input.invalid',
    ]);
  });

  test('with --rerun believes no record', async () => {
    const t = task();
    t.commit({ 'src/answer.txt': 'wrong\n' });
    expect(await t.blockers()).toEqual([]);
    expect(await t.blockers({ rerun: true })).toEqual(['acceptance.failed']);
  });

  test('that stops with an error leaves no earlier pass behind', async () => {
    const t = task();
    await t.verified();
    await expect(t.verified({ base: 'nowhere' })).rejects.toThrow('--base nowhere is not a commit');
    expect(existsSync(join(t.root, 'outputs/verification/T-1.json'))).toBe(false);
  });

  test('refuses a task id that is a path', async () => {
    await expect(verifyTask(task().project(), '../../package', {})).rejects.toThrow('cannot be a task id');
  });
});

describe.skipIf(lacks('git', 'ssh-keygen'))('an SSH override', () => {
  function blocked() {
    const t = task();
    const ana = t.newKey('ana@example.com');
    t.commit({ 'deploy/release.sh': 'echo changed\n' });
    const sign = (flags = {}, code = 'scope.forbidden') =>
      signOverride(t.project(), 'T-1', code, { key: ana.key, reason: 'Café says “ok”', ...flags });
    const codes = async (signers = ana.signers) =>
      (await t.findings({ signers })).filter(({ override }) => !override).map(({ code }) => code);
    return { ...t, ana, sign, codes };
  }

  test('is refused without a key, a reason, a known code or a listed signer', async () => {
    const t = blocked();
    await expect(t.sign({ key: undefined })).rejects.toThrow('needs an SSH key');
    await expect(t.sign({ key: join(t.home, 'gone') })).rejects.toThrow('Cannot sign');
    await expect(t.sign({ reason: '  ' })).rejects.toThrow('needs a reason');
    await expect(t.sign({}, 'contract.invalid')).rejects.toThrow('cannot be overridden');
    await expect(t.sign({ user: 'bo', signers: t.ana.signers })).rejects.toThrow('does not list this key');
    expect(existsSync(join(t.root, OVERRIDES))).toBe(false);
  });

  test("made with another's key, or altered in any field, lifts nothing", async () => {
    const t = blocked();
    const forged = await t.sign({ key: t.newKey('agent').key });
    const row = await t.sign();
    const changes = [
      { reason: 'Other' },
      { user_id: 'agent' },
      { ts: row.ts + 1 },
      { tree: undefined },
      { contract: undefined },
    ];
    t.write({
      [OVERRIDES]: [forged, ...changes.map((change) => ({ ...row, ...change }))]
        .map((one) => JSON.stringify(one))
        .join('\n'),
    });
    expect(await t.codes()).toEqual(['scope.forbidden', ...Array(6).fill('override.invalid')]);
  });

  test('lifts nothing where no signers are given', async () => {
    const t = blocked();
    await t.sign();
    expect(await t.blockers()).toEqual(['scope.forbidden']);
  });

  test('does not cover what is written after it, even before a commit', async () => {
    const t = blocked();
    await t.sign();
    t.write({ 'notes.txt': 'stray' });
    expect(await t.codes()).toEqual(['scope.off_scope']);
    t.write({ 'deploy/more.sh': 'more' });
    expect(await t.codes()).toEqual(['scope.forbidden', 'scope.off_scope', 'override.stale']);
  });

  test('does not cover a write that is staged after it and hidden on disk', async () => {
    const t = blocked();
    await t.sign();
    t.write({ 'deploy/more.sh': 'more' });
    t.git('add', 'deploy');
    rmSync(join(t.root, 'deploy/more.sh'));
    expect(await t.codes()).toEqual(['scope.forbidden', 'override.stale']);
  });

  test('does not cover a later change to the contract', async () => {
    const t = blocked();
    await t.sign();
    t.commit({ [CONTRACT_FILE]: JSON.stringify({ ...CONTRACT, allowed_files: ['*'] }) });
    expect(await t.codes()).toEqual(['contract.changed', 'scope.forbidden', 'override.stale']);
  });

  test("judges a key's validity at the time of signing", async () => {
    const t = blocked();
    await t.sign();
    t.write({ '../expired': t.ana.line.replace(' ', ' valid-before="20200101" ') });
    expect(await t.codes(join(t.home, 'expired'))).toEqual(['scope.forbidden', 'override.invalid']);
  });

  test('takes its signers from the main branch, and from nowhere that the task writes', async () => {
    const t = blocked();
    t.git('switch', 'main');
    t.commit({ allowed_signers: t.ana.line.replace('\n', '\r\n') });
    t.git('switch', 'task');
    await t.sign();
    expect(await t.codes('main:allowed_signers')).toEqual([]);

    t.commit({ 'src/signers': t.ana.line });
    symlinkSync(join(t.root, 'src/signers'), join(t.home, 'link'));
    for (const source of [
      'HEAD:src/signers',
      'task:src/signers',
      join(t.root, 'src/signers'),
      join(t.home, 'link'),
    ]) {
      await expect(t.codes(source)).rejects.toThrow('the task could add itself');
    }
  });
});
