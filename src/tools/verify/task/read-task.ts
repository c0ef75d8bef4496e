import { isAbsolute, join } from 'node:path';
import { InvalidRequestError } from '../../../gate/errors.ts';
import { parseContract, type Contract } from '../checks/contract.ts';
import { parseJson } from '../checks/parse-artifact.ts';
import type { Artifacts } from '../checks/report.ts';
import { scopeOf } from '../checks/scope.ts';
import { decodeArtifact, readArtifact } from './artifact-files.ts';
import { commitOf } from './git.ts';
import { equivalentCommits, findBase, originalContract } from './history.ts';
import { filesOf, isArtifact, isContract, pathFrom, type Project } from './project.ts';
import { readFromRef } from './trusted-files.ts';
import { changedPaths, committedFiles, digestOfFiles, inspectWorkTree } from './work-tree.ts';

export interface Diff {
  /** From the base to the files on disk. */
  patch: string;
  /** Files with a committed or staged change that the patch does not show. */
  unshown: string[];
}

interface Task {
  /** The contract, and what git knows. */
  artifacts: Artifacts;
  contract: Contract | undefined;
  base?: string | undefined;
  diff?: Diff | undefined;
}

interface Sources {
  contract?: string | undefined;
  base?: string | undefined;
  /** The reports named on the command line, as project paths. They do not count as the task's writes. */
  inputs?: string[];
  withDiff?: boolean;
  crossCheck?: boolean;
}

export async function readTask(project: Project, taskId: string, sources: Sources): Promise<Task> {
  const pinned = sources.contract ? readFromRef(project, sources.contract) : undefined;
  const path =
    sources.contract && !pinned ? pathFrom(project.root, sources.contract) : filesOf(taskId).contract;
  const written = pinned
    ? decodeArtifact(pinned.bytes, pinned.path, parseJson)
    : await readArtifact(project, path, parseJson);
  const artifacts: Artifacts = {
    taskId,
    contract: written === undefined ? new Error(`There is no scope contract at ${path}.`) : written,
  };
  const contract = parseContract(artifacts.contract, taskId).value;
  if (!project.top) {
    if (sources.base)
      throw new InvalidRequestError('--base needs a git repository, and this folder is in none.');
    return { artifacts, contract };
  }

  const head = commitOf(project, 'HEAD');
  const fromTop = pathFrom(project.top, join(project.root, path));
  const tracked = fromTop.startsWith('../') || isAbsolute(fromTop) ? filesOf(taskId).contract : fromTop;
  const base = findBase(project, head, tracked, sources.base);
  const original = !pinned && tracked === fromTop && originalContract(project, tracked, head, base);
  if (original) artifacts.originalContract = decodeArtifact(original, path, parseJson);

  const classify = contract && scopeOf(contract);
  const isInput = (file: string): boolean =>
    !!sources.inputs?.includes(file) && classify?.(file) !== 'forbidden';
  return inspectWorkTree(project, (workTree) => {
    const { staged, present } = workTree;
    const committed = committedFiles(project, head);
    const atBase = base ? committedFiles(project, base) : committed;
    // Changing another task's contract is a write. Adding one is only with `crossCheck`, as tasks may be planned together.
    const isOthersContract = (file: string): boolean =>
      isContract(file) && (sources.crossCheck || atBase.has(file));
    const isBookkeeping = (file: string): boolean =>
      file === path || isInput(file) || (isArtifact(file) && !isOthersContract(file));
    const isUntracked = (file: string): boolean => !staged.has(file) && !committed.has(file);
    const isReport = (file: string): boolean => isUntracked(file) && isInput(file);
    const isStray = (file: string): boolean =>
      isReport(file) || (isUntracked(file) && classify?.(file) === 'off-scope');
    // A write that was committed or staged and then undone on disk would still be merged.
    const writes = [committed, staged, present].flatMap((files) => changedPaths(atBase, files));
    const touched = [...new Set(writes)].filter((file) => !isBookkeeping(file));
    artifacts.repository = {
      commits: head ? equivalentCommits(project, head) : [],
      touched,
      baseUnknown: !base,
      stagedApart: changedPaths(committed, staged).some(
        (file) => !isArtifact(file) && staged.get(file) !== present.get(file),
      ),
      trees: {
        whole: digestOfFiles(present),
        withoutReports: digestOfFiles(present, isReport),
        withoutStrays: digestOfFiles(present, isStray),
        committed: digestOfFiles(committed),
      },
    };
    if (!sources.withDiff || !base) return { artifacts, contract, base };
    const unshown = touched.filter((file) =>
      [committed, staged].some((files) => ![atBase.get(file), present.get(file)].includes(files.get(file))),
    );
    return { artifacts, contract, base, diff: { patch: workTree.diffFrom(base, isBookkeeping), unshown } };
  });
}
