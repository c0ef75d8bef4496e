import { posix } from 'node:path';
import { z } from 'zod';
import type { Contract } from './contract.ts';
import { compileGlob } from './glob.ts';
import { parseArtifact, TaskId } from './parse-artifact.ts';
import { block, warn, type Artifacts, type ReportFinding } from './report.ts';

const NAMED_FILES = 10;

const tidy = (path: string): string => posix.normalize(path.normalize('NFC'));
const withSlashes = (path: string): string => tidy(path.replaceAll('\\', '/'));

const Paths = z.array(z.string().min(1).transform(withSlashes)).nullish();
const ScopeReport = z
  .object({
    task_id: TaskId.nullish(),
    in_scope_writes: Paths,
    off_scope_writes: Paths,
    forbidden_writes: Paths,
  })
  .refine(
    (report) => report.in_scope_writes ?? report.off_scope_writes ?? report.forbidden_writes,
    'it lists none of in_scope_writes, off_scope_writes and forbidden_writes',
  );

type Scope = 'allowed' | 'forbidden' | 'off-scope';

/** Classifies a path under the contract. Forbidden wins. */
export function scopeOf(contract: Contract): (path: string) => Scope {
  const allowed = contract.allowed_files.map(fromRoot).map((glob) => ({ glob, matches: compileGlob(glob) }));
  // Bans match widely: a folder's name covers its contents, and `**/` also matches no folder.
  const forbidden = contract.forbidden_files
    .filter(Boolean)
    .map(fromRoot)
    .flatMap((glob) => [glob, `${glob}/*`, glob.replaceAll('**/', '')])
    .flatMap((glob) => [
      compileGlob(glob),
      (path: string) => `${path}/`.startsWith(`${glob.replace(/\/\*+$/, '')}/`),
    ]);
  return (written) => {
    const path = tidy(written);
    if (forbidden.some((matches) => matches(path))) return 'forbidden';
    const outside = /^(?:\.\.\/|\/|[a-z]:\/)/i.test(path);
    const inScope = allowed.some(
      ({ glob, matches }) => (!outside || glob.startsWith('../')) && (glob === path || matches(path)),
    );
    return inScope ? 'allowed' : 'off-scope';
  };
}

const fromRoot = (glob: string): string =>
  withSlashes(glob)
    .replace(/\/$/, '/*')
    .replace(/^\.?\//, '');

/** Writes come from the scope report, or from git if there is none. With `crossCheck` both count. */
export function checkScope(contract: Contract, artifacts: Artifacts, crossCheck: boolean): ReportFinding[] {
  const { scopeReport, repository, taskId } = artifacts;
  const findings: ReportFinding[] = [];
  if (scopeReport === undefined && (!repository?.touched || repository.baseUnknown)) {
    const detail = repository?.touched
      ? 'Only uncommitted work was checked for scope. Pass --base with the commit that the task began from, or supply a scope report.'
      : 'Scope was not checked. Supply a scope report, or run this in a git repository.';
    findings.push((crossCheck ? block : warn)('scope.unknown', detail));
  }
  const parsed =
    scopeReport === undefined ? undefined : parseArtifact(ScopeReport, scopeReport, 'The scope report');
  const report = parsed?.value ?? {};
  if (parsed?.problem) findings.push(block('input.invalid', parsed.problem));
  if ((report.task_id ?? taskId) !== taskId) {
    findings.push(block('input.invalid', `The scope report is for task ${report.task_id}, not ${taskId}.`));
  }

  const classify = scopeOf(contract);
  const forbidden = new Set(report.forbidden_writes);
  const offScope = new Set(report.off_scope_writes);
  const touched = repository?.touched ?? [];
  // Without a given base, git's list may hold the work of later tasks.
  const counted = crossCheck || scopeReport === undefined ? touched : [];
  for (const path of [...counted, ...(report.in_scope_writes ?? []), ...offScope]) {
    const scope = classify(path);
    if (scope !== 'allowed') (scope === 'forbidden' ? forbidden : offScope).add(tidy(path));
  }
  for (const path of forbidden) offScope.delete(path);

  if (forbidden.size > 0) {
    findings.push({ code: 'scope.forbidden', severity: 'block', ...naming('Forbidden', forbidden) });
  }
  if (offScope.size > 0) {
    const files = naming('Outside the allowed files', offScope);
    findings.push({ code: 'scope.off_scope', severity: contract.off_scope, ...files });
  }
  const unreported = touched
    .map(tidy)
    .filter((path) => !forbidden.has(path) && classify(path) === 'forbidden');
  if (unreported.length > 0) {
    const files = naming('Forbidden and changed in git, but not in the scope report', unreported);
    findings.push({ code: 'scope.unreported', severity: 'warn', ...files });
  }
  return findings;
}

function naming(lead: string, paths: Iterable<string>): { detail: string; files: string[] } {
  const files = [...paths].sort();
  const more = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : '';
  return { detail: `${lead}: ${files.slice(0, NAMED_FILES).join(', ')}${more}`, files };
}
