import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMAND, startProgram } from '../../support/command.ts';
import { lacks } from '../../support/programs.ts';
import { scratchRepository } from './scratch-repository.ts';

const example = (name: string) => readFileSync(join('examples/verification', name), 'utf8');

function onTaskBranch(files: Record<string, string> = {}) {
  const repository = scratchRepository(files);
  const { home, root, env, git, write } = repository;
  git('branch', '--move', 'task/T-1');
  write({ '../bin/human-gate': `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n` });
  chmodSync(join(home, 'bin/human-gate'), 0o755);
  const PATH = `${home}/bin${delimiter}${process.env.PATH}`;
  const shell = (script: string, more = {}) =>
    startProgram('sh', ['-ec', script], { cwd: root, env: { ...env, PATH, ...more } }).exited;
  return { ...repository, shell };
}

describe.skipIf(lacks('git'))('the example', () => {
  test('hook refuses a commit until its test has been recorded', async () => {
    const { shell, write, root, git } = onTaskBranch();
    write({ '.git/hooks/pre-commit': example('pre-commit'), 'src/answer.txt': 'right again\n' });
    chmodSync(join(root, '.git/hooks/pre-commit'), 0o755);

    expect(await shell('git commit -am Fix')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('acceptance.missing'),
    });
    expect((await shell('human-gate record -- sh test.sh; git commit -am Fix')).code).toBe(0);
    expect(git('show', '--format=', '--name-only')).toBe('src/answer.txt');
  });

  test("workflow's last step runs the tests itself and reads the coverage that they write", async () => {
    const { shell, commit, git } = onTaskBranch({
      '.gitignore': 'coverage\n',
      allowed_signers: '',
      'test.sh':
        'mkdir -p coverage; printf "SF:a\\nDA:1,1\\nend_of_record\\n" > coverage/lcov.info; grep -q right src/answer.txt',
    });
    const step = () =>
      shell(example('verify.yml').split('run: |')[1]!, {
        BASE: git('rev-parse', 'main'),
        BRANCH: 'task/T-1',
      });
    commit({ 'src/answer.txt': 'right again\n' });
    expect((await step()).code).toBe(0);
    commit({ 'src/answer.txt': 'wrong\n' });
    expect((await step()).code).toBe(2);
  });
});
