import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runCommand } from '../../support/command.ts';
import { executableFolder } from '../../support/scratch.ts';

export const CONTRACT_FILE = 'outputs/scope/closed/T-1.json';
export const CONTRACT = {
  task_id: 'T-1',
  allowed_files: ['src/*'],
  forbidden_files: ['deploy/*'],
  acceptance_criteria: ['sh test.sh'],
};

/** A repository whose main branch holds the contract of T-1, with the branch `task` checked out. */
export function scratchRepository(files: Record<string, string> = {}) {
  const home = executableFolder();
  const root = join(home, 'project');
  const env = {
    ...Object.fromEntries(
      Object.keys(process.env)
        .filter((name) => /^(GIT|SSH)_/.test(name))
        .map((name) => [name, undefined]),
    ),
    GIT_CONFIG_GLOBAL: join(home, 'gitconfig'),
    GIT_CONFIG_NOSYSTEM: '1',
  };
  const git = (...args: string[]) =>
    execFileSync('git', args, {
      cwd: root,
      env: { ...process.env, ...env },
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();

  function write(written: Record<string, string | Uint8Array>) {
    for (const [path, text] of Object.entries(written)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
  }

  function commit(written: Record<string, string> = {}) {
    write(written);
    git('add', '--all');
    git('commit', '--message', 'Work');
  }

  /** A new key outside the repository, and the line that allows it. */
  function newKey(user: string) {
    const key = join(home, `${user}.key`);
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    const line = `${user} ${readFileSync(`${key}.pub`, 'utf8')}`;
    writeFileSync(`${key}.signers`, line);
    return { key, line, signers: `${key}.signers` };
  }

  mkdirSync(root);
  writeFileSync(env.GIT_CONFIG_GLOBAL, '[user]\nname = Ana\nemail = ana@example.com\n');
  git('init', '--initial-branch=main', '--template=');
  commit({
    [CONTRACT_FILE]: JSON.stringify(CONTRACT),
    'test.sh': 'grep -q right src/answer.txt\n',
    'src/answer.txt': 'right\n',
    'deploy/release.sh': 'echo release\n',
    ...files,
  });
  git('switch', '--create', 'task');
  return {
    home,
    root,
    env,
    git,
    write,
    commit,
    newKey,
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    run: (args: string[], more: Record<string, string> = {}) =>
      runCommand(args, { cwd: root, env: { ...env, ...more } }),
  };
}
