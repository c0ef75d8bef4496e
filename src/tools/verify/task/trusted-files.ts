import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { InvalidConfigError } from '../../../gate/errors.ts';
import { decodeText } from '../../../gate/text/encoding.ts';
import { readText } from '../../read-input.ts';
import { commitOf, fileAt, isAncestor } from './git.ts';
import { pathFrom, type Project } from './project.ts';

const MAX_SIGNERS_BYTES = 4 * 1024 * 1024;

/** Reads `REF:PATH` from git, and gives `undefined` for a plain path. A file on disk cannot stand in for a ref. */
export function readFromRef(
  project: Project,
  source: string,
): { commit: string; path: string; bytes: Buffer } | undefined {
  const [, ref, path] = /^([^:]+):(.+)$/.exec(source) ?? [];
  if (!ref || !path || isAbsolute(source)) return undefined;
  const commit = project.top && commitOf(project, ref);
  const bytes = commit && fileAt(project, commit, path);
  if (commit && bytes) return { commit, path, bytes };
  throw new InvalidConfigError(
    `Cannot read ${source}: ${commit ? 'that commit has no such file' : `git does not know ${ref}`}.`,
  );
}

/** The text of the `allowed_signers` file, from a place that the task's own work cannot have changed. */
export async function readSigners(
  project: Project,
  source: string,
  base: string | undefined,
): Promise<string> {
  const refuse = (cause: string): InvalidConfigError =>
    new InvalidConfigError(
      `The signers at ${source} ${cause}, so the task could add itself. Use a file outside the repository, or a protected branch, as in origin/main:allowed_signers.`,
    );
  const committed = readFromRef(project, source);
  if (committed) {
    const { commit, path, bytes } = committed;
    const isTasksOwn = isAncestor(project, commit, 'HEAD') && !(base && isAncestor(project, commit, base));
    const asAtBase = base && fileAt(project, base, path)?.equals(bytes);
    if (isTasksOwn && !asAtBase) throw refuse("come from one of the task's own commits");
    return decodeText(bytes, source);
  }
  const places = existsSync(source) ? [source, realpathSync(source)] : [source];
  const isInside = (place: string): boolean => {
    const path = pathFrom(project.top ?? project.root, place);
    return !path.startsWith('../') && !isAbsolute(path);
  };
  if (places.some(isInside)) throw refuse('are inside the work tree');
  return readText(source, MAX_SIGNERS_BYTES);
}
