import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { InvalidRequestError } from '../../../gate/errors.ts';

export const RECORDS = 'feedback_record.jsonl';
export const RULES = 'outputs/rule_report.json';
export const OVERRIDES = 'outputs/verification/overrides.jsonl';
const CONTRACTS = 'outputs/scope/closed';

export interface Project {
  /** The folder that artifacts, globs and acceptance commands are relative to. */
  root: string;
  /** The top of the git work tree, which is above `root` for a package of a monorepo. */
  top: string | undefined;
  /** For the programs that are started, and for settings that decide what is trusted. */
  env: NodeJS.ProcessEnv;
  tell(line: string): void;
}

/** Call it from `define`, before `.env` is loaded, because the task under test can write that file. */
export const environmentBeforeDotenv = (): NodeJS.ProcessEnv => ({ ...process.env });

/** The nearest folder with contracts, else the top of the repository, else the current folder. */
export function findProject(env: NodeJS.ProcessEnv, tell: Project['tell'], from = process.cwd()): Project {
  let root: string | undefined;
  for (let folder = from; ; folder = dirname(folder)) {
    if (existsSync(join(folder, CONTRACTS))) root ??= folder;
    if (existsSync(join(folder, '.git'))) return { root: root ?? folder, top: folder, env, tell };
    if (dirname(folder) === folder) return { root: root ?? from, top: undefined, env, tell };
  }
}

export function filesOf(taskId: string): Record<'contract' | 'scopeReport' | 'report' | 'review', string> {
  if (!/^[\p{L}\p{N}_#][\p{L}\p{N}_#.@+ -]{0,127}$/u.test(taskId) || /\.(?:report|review)$/.test(taskId)) {
    throw new InvalidRequestError(
      `“${taskId}” cannot be a task id. Use the name of its contract, such as T-1.`,
    );
  }
  return {
    contract: `${CONTRACTS}/${taskId}.json`,
    scopeReport: `${CONTRACTS}/${taskId}.report.json`,
    report: `outputs/verification/${taskId}.json`,
    review: `outputs/verification/${taskId}.review.json`,
  };
}

export const isContract = (path: string): boolean =>
  /^outputs\/scope\/closed\/[^/]+(?<!\.report)\.json$/.test(path);

/** The gate's own files. Writing them makes no record or override stale. */
export const isArtifact = (path: string): boolean =>
  [RECORDS, RULES, OVERRIDES].includes(path) ||
  /^outputs\/(?:scope\/closed|verification)\/[^/]+\.json$/.test(path);

/** With forward slashes, and the same on every machine for a file inside the folder. */
export const pathFrom = (folder: string, path: string): string =>
  relative(folder, resolve(path)).replaceAll(sep, '/') || '.';
