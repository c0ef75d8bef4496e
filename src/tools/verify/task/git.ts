import { spawnSync } from 'node:child_process';
import { InvalidConfigError } from '../../../gate/errors.ts';
import type { Project } from './project.ts';

// A repository's own settings must not make a changed file look unchanged.
const SAFE_OPTIONS = [
  'fsmonitor=false',
  'ignoreStat=false',
  'trustctime=true',
  'splitIndex=false',
  'safecrlf=false',
]
  .flatMap((setting) => ['-c', `core.${setting}`])
  .concat('--no-replace-objects', '--literal-pathspecs');

function run({ top, env }: Project, args: string[], input = ''): { output?: Buffer; stderr: string } {
  const { status, stdout, stderr, error } = spawnSync('git', [...SAFE_OPTIONS, ...args], {
    cwd: top,
    env,
    input,
    maxBuffer: 2 ** 29,
  });
  if (error) throw new InvalidConfigError(`Cannot run git: ${error.message}.`, { cause: error });
  return { ...(status === 0 && { output: stdout }), stderr: stderr.toString().trim() };
}

export function git(project: Project, args: string[], input?: string): string {
  const { output, stderr } = run(project, args, input);
  if (!output) throw new InvalidConfigError(`git ${args[0]} failed: ${stderr}`);
  return output.toString();
}

/** Like `git`, but returns `undefined` if git fails. */
export const tryGit = (project: Project, args: string[]): string | undefined =>
  run(project, args).output?.toString().trim();

/** The entries of output that `-z` separated, where git neither quotes nor escapes a path. */
export const entriesOf = (output: string): string[] => output.split('\0').filter(Boolean);

export const commitOf = (project: Project, ref: string): string | undefined =>
  tryGit(project, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);

export const isAncestor = (project: Project, commit: string, of: string): boolean =>
  tryGit(project, ['merge-base', '--is-ancestor', commit, of]) !== undefined;

export const emptyTree = (project: Project): string =>
  git(project, ['hash-object', '-t', 'tree', '--stdin']).trim();

/** `path` is from the top of the work tree. */
export const fileAt = (project: Project, commit: string, path: string): Buffer | undefined =>
  run(project, ['cat-file', 'blob', `${commit}:${path}`]).output;
