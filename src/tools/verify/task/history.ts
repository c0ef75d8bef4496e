import { join } from 'node:path';
import { InvalidRequestError } from '../../../gate/errors.ts';
import { commitOf, emptyTree, entriesOf, fileAt, git, tryGit } from './git.ts';
import { isArtifact, pathFrom, type Project } from './project.ts';

const MAIN_LINES = [
  'remotes/origin/HEAD',
  'remotes/origin/main',
  'remotes/origin/master',
  'heads/main',
  'heads/master',
];
const MAX_BOOKKEEPING_COMMITS = 200;

/** Turns a path from git into one relative to the project. */
export const inProject = ({ root, top = root }: Project, path: string): string =>
  top === root ? path : pathFrom(root, join(top, path));

/** The head commit, then its first parents for as long as only the gate's own files differ. */
export function equivalentCommits(project: Project, head: string): string[] {
  const line = git(project, ['rev-list', '--first-parent', `-${MAX_BOOKKEEPING_COMMITS}`, head])
    .trim()
    .split('\n');
  const lastChange = line.findIndex((commit) => {
    const paths = entriesOf(
      git(project, ['diff-tree', '-r', '-z', '--name-only', '--ignore-submodules=none', commit, head]),
    );
    return !paths.every((path) => isArtifact(inProject(project, path)));
  });
  return lastChange < 0 ? line : line.slice(0, lastChange);
}

/** Where the task began, or `undefined` when history does not say. `contract` is from the top of the work tree. */
export function findBase(
  project: Project,
  head: string | undefined,
  contract: string,
  ref?: string,
): string | undefined {
  if (ref !== undefined) {
    const commit = commitOf(project, ref);
    const base = commit && head && tryGit(project, ['merge-base', commit, head]);
    if (base) return base;
    const cause = commit ? 'shares no history with HEAD' : 'is not a commit here';
    throw new InvalidRequestError(`--base ${ref} ${cause}. In a shallow clone, fetch the whole history.`);
  }
  if (!head) return emptyTree(project);

  const mainLine = MAIN_LINES.map((name) => `refs/${name}`).find((name) => commitOf(project, name));
  const fork = mainLine && tryGit(project, ['merge-base', mainLine, head]);
  const branch = tryGit(project, ['symbolic-ref', '--quiet', 'HEAD']);
  const mainName = mainLine && tryGit(project, ['rev-parse', '--symbolic-full-name', mainLine]);
  const onMainLine = branch ? branch === mainName?.replace('remotes/origin', 'heads') : fork === head;
  if (fork && !onMainLine) return fork;
  // A shallow clone's oldest commit seems to add every file, and would hide the whole task.
  if (tryGit(project, ['rev-parse', '--is-shallow-repository']) !== 'false') return undefined;

  // Work on the main branch has no fork point, so it starts at the commit that added its contract, or at the
  // last push if that is earlier.
  const opening = firstCommitOf(project, head, contract);
  const start = opening && (commitOf(project, `${opening}^`) ?? opening);
  const pushed = mainLine?.startsWith('refs/remotes/') ? fork : undefined;
  if (start && pushed) return tryGit(project, ['merge-base', start, pushed]);
  if (start || pushed) return start ?? pushed;
  return commitOf(project, `${head}^`) ? undefined : head;
}

/** The contract at the base, or as it was first committed. */
export function originalContract(
  project: Project,
  contract: string,
  head?: string,
  base?: string,
): Buffer | undefined {
  const atBase = base && fileAt(project, base, contract);
  if (atBase) return atBase;
  const opening = head && firstCommitOf(project, head, contract);
  return opening ? fileAt(project, opening, contract) : undefined;
}

const firstCommitOf = (project: Project, head: string, path: string): string | undefined =>
  git(project, ['rev-list', '--reverse', head, '--', path]).split('\n')[0] || undefined;
