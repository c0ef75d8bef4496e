import { z } from 'zod';
import { CommandLine, formatCommand, howToRecord, identitiesOfRun, identityOf } from './command-line.ts';
import type { Contract } from './contract.ts';
import { parseArtifact, TaskId } from './parse-artifact.ts';
import { block, type Artifacts, type ReportFinding, type Repository } from './report.ts';

const CommandRecord = z.object({
  command: CommandLine,
  exit_code: z.int().nullish(),
  started_at: z.unknown().optional(),
  // Other tools' records may use these names for something else, which is then ignored.
  task_id: TaskId.optional().catch(undefined),
  folder: z
    .string()
    .regex(/^(?![/\\]|\w:)./)
    .optional()
    .catch(undefined),
  tree: z.hash('sha256').optional().catch(undefined),
});
export type CommandRecord = z.infer<typeof CommandRecord>;

export function checkAcceptance(contract: Contract, artifacts: Artifacts): ReportFinding[] {
  const { records = [], taskId, repository } = artifacts;
  if (records instanceof Error) return [block('input.invalid', records.message)];

  const findings: ReportFinding[] = [];
  const runs = new Map(contract.acceptance_criteria.map((line) => [identityOf(line), [] as CommandRecord[]]));
  for (const [index, line] of records.entries()) {
    if (line === undefined) continue;
    const name = `Line ${index + 1} of the command records`;
    const { value: record, problem } = parseArtifact(CommandRecord, line, name);
    if (!record) findings.push(block('input.invalid', problem));
    if (!record || (record.task_id ?? taskId) !== taskId) continue;
    if (record.exit_code == null) {
      findings.push(
        block('feedback.null_exit', `${name} has no exit code: ${formatCommand(record.command)}`),
      );
    }
    // The same command in another folder runs other tests.
    if ((record.folder ?? '.') !== '.') continue;
    for (const identity of identitiesOfRun(record.command)) runs.get(identity)?.push(record);
  }
  return [
    ...contract.acceptance_criteria.flatMap((command) =>
      checkRun(command, latestOf(runs.get(identityOf(command)) ?? []), repository?.trees),
    ),
    ...findings,
  ];
}

function checkRun(
  command: CommandLine,
  run: CommandRecord | undefined,
  trees: Repository['trees'],
): ReportFinding[] {
  const name = `“${formatCommand(command)}”`;
  const advice = `In the project's root, run: ${howToRecord(command)}`;
  if (!run) return [block('acceptance.missing', `${name} has no record. ${advice}`)];
  if (run.exit_code !== 0) {
    const ending = run.exit_code == null ? 'has no exit code' : `exited ${run.exit_code}`;
    return [block('acceptance.failed', `The latest run of ${name} ${ending}.`)];
  }
  if (run.tree && trees && ![trees.whole, trees.withoutReports, trees.withoutStrays].includes(run.tree)) {
    return [block('acceptance.stale', `Files have changed since ${name} passed. ${advice}`)];
  }
  return [];
}

/** By start time where every run has one, because merging two logs reorders their lines. */
function latestOf(runs: CommandRecord[]): CommandRecord | undefined {
  const timed = runs.map((run) => ({ run, at: secondsOf(run.started_at) }));
  if (timed.every(({ at }) => Number.isFinite(at))) timed.sort((one, other) => one.at - other.at);
  return timed.at(-1)?.run;
}

function secondsOf(time: unknown): number {
  if (typeof time === 'number') return time > 1e11 ? time / 1000 : time;
  // A time without a zone would be read in the machine's own.
  const zoned = typeof time === 'string' && /^\d{4}-\d\d-\d\d[T ][\d:.]+(?:Z|[+-]\d\d:?\d\d)$/.test(time);
  return zoned ? Date.parse(time) / 1000 : NaN;
}
