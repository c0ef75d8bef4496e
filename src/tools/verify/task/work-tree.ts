import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { entriesOf, git } from './git.ts';
import { inProject } from './history.ts';
import { isArtifact, type Project } from './project.ts';

/** The mode and blob id of each file, by its path in the project. */
type Files = Map<string, string>;

interface WorkTree {
  staged: Files;
  /** Every file on disk that git does not ignore, tracked or not. */
  present: Files;
  /** A patch from a commit to the files on disk, without the paths given. */
  diffFrom(base: string, omit: (path: string) => boolean): string;
}

/** Stages everything into a scratch index and object store, so that the repository is only read. */
export function inspectWorkTree<T>(project: Project, inspect: (workTree: WorkTree) => T): T {
  const top = project.top ?? project.root;
  const where = ['rev-parse', '--git-dir', '--git-path', 'index', '--git-path', 'objects'];
  const [gitDir, index, objects] = git(project, where)
    .split('\n')
    .map((path) => resolve(top, path)) as [string, string, string];
  const folder = mkdtempSync(join(tmpdir(), 'human-gate-tree-'));
  try {
    const env = {
      ...project.env,
      GIT_DIR: gitDir,
      GIT_WORK_TREE: top,
      GIT_INDEX_FILE: join(folder, 'index'),
      GIT_OBJECT_DIRECTORY: join(folder, 'objects'),
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
    };
    const scratch = { ...project, env };
    mkdirSync(env.GIT_OBJECT_DIRECTORY);
    if (existsSync(index)) {
      copyFileSync(index, env.GIT_INDEX_FILE);
      // git rereads a file that is as new as the index, and the copy must not look newer.
      const written = Math.floor(statSync(index).mtimeMs / 1000);
      utimesSync(env.GIT_INDEX_FILE, written, written);
    }
    const staged = indexed(scratch);
    clearIndexFlags(scratch, top);
    git(scratch, ['add', '--all']);
    return inspect({
      staged,
      present: indexed(scratch),
      diffFrom: (base, omit) => diff(scratch, folder, base, omit),
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Clears `assume-unchanged` and `skip-worktree`, which hide edits. A sparse checkout's absent files keep theirs. */
function clearIndexFlags(scratch: Project, top: string): void {
  const entries = entriesOf(git(scratch, ['ls-files', '-v', '-z']));
  const flagged = {
    '--no-assume-unchanged': entries.filter((entry) => /^[a-z]/.test(entry)),
    '--no-skip-worktree': entries.filter(
      (entry) => /^s/i.test(entry) && existsSync(join(top, entry.slice(2))),
    ),
  };
  for (const [flag, found] of Object.entries(flagged)) {
    const paths = found.map((entry) => entry.slice(2));
    if (paths.length > 0) updateIndex(scratch, flag, paths);
  }
}

function updateIndex(scratch: Project, flag: string, paths: string[]): void {
  git(scratch, ['update-index', flag, '-z', '--stdin'], paths.map((path) => `${path}\0`).join(''));
}

function diff(scratch: Project, folder: string, base: string, omit: (path: string) => boolean): string {
  const withoutOmitted = (): string => {
    const paths = entriesOf(git(scratch, ['ls-files', '-z']));
    updateIndex(
      scratch,
      '--force-remove',
      paths.filter((path) => omit(inProject(scratch, path))),
    );
    return git(scratch, ['write-tree']).trim();
  };
  const after = withoutOmitted();
  git(scratch, ['read-tree', base]);
  const before = withoutOmitted();
  // Away from the work tree and the index, no `.gitattributes` can pass a text file off as binary.
  const env = { ...scratch.env, GIT_WORK_TREE: folder, GIT_INDEX_FILE: join(folder, 'none') };
  const args = ['diff-tree', '-p', '-M', '--ignore-submodules=none', before, after];
  return git({ ...scratch, top: folder, env }, args);
}

const indexed = (project: Project): Files => filesIn(project, git(project, ['ls-files', '--stage', '-z']));

export const committedFiles = (project: Project, commit: string | undefined): Files =>
  filesIn(project, commit ? git(project, ['ls-tree', '-r', '-z', commit]) : '');

function filesIn(project: Project, listing: string): Files {
  return new Map(
    entriesOf(listing).map((entry) => {
      const [, mode, id, path = ''] = /^(\d+) (?:[a-z]+ )?([0-9a-f]{40,})[^\t]*\t([^]*)$/.exec(entry) ?? [];
      return [inProject(project, path), `${mode} ${id}`];
    }),
  );
}

/** Both names of a renamed file count, since one was removed and one added. */
export const changedPaths = (before: Files, after: Files): string[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));

/** Covers content only, so committing the same files does not change the digest. */
export function digestOfFiles(files: Files, omit?: (path: string) => boolean): string {
  const hash = createHash('sha256');
  for (const path of [...files.keys()].sort()) {
    if (!isArtifact(path) && !omit?.(path)) hash.update(`${files.get(path)} ${path}\0`);
  }
  return hash.digest('hex');
}

export const digestOfWorkTree = (project: Project): string =>
  inspectWorkTree(project, ({ present }) => digestOfFiles(present));
