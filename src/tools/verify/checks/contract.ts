import { z } from 'zod';
import { sha256 } from '../../../gate/content/json.ts';
import { CommandLine, formatCommand, identityOf } from './command-line.ts';
import { parseArtifact, TaskId, type Parsed } from './parse-artifact.ts';
import { block, warn, type Artifacts, type ReportFinding } from './report.ts';

const Glob = z.string().trim();
// Other tools give braces and a leading `!` a meaning that fnmatch lacks.
const FOREIGN_GLOB = /^!|\{[^{},]*,[^{}]*\}/;

const Contract = z.object({
  task_id: TaskId,
  allowed_files: z.array(Glob),
  forbidden_files: z.array(Glob),
  acceptance_criteria: z.array(CommandLine).min(1, 'name at least one command'),
  off_scope: z.enum(['warn', 'block']).default('warn'),
});
export type Contract = z.infer<typeof Contract>;

export function parseContract(artifact: unknown, taskId: string): Parsed<Contract> {
  if (artifact === undefined) return { problem: 'The task has no scope contract.' };
  const parsed = parseArtifact(Contract, artifact, 'The scope contract');
  if (parsed.value && parsed.value.task_id !== taskId) {
    return { problem: `The scope contract is for task ${parsed.value.task_id}, not ${taskId}.` };
  }
  return parsed;
}

export function checkContract(
  contract: Contract,
  artifacts: Artifacts,
  crossCheck: boolean,
): ReportFinding[] {
  const findings = [...contract.allowed_files, ...contract.forbidden_files]
    .filter((glob) => FOREIGN_GLOB.test(glob))
    .map((glob) =>
      warn(
        'contract.literal_glob',
        `In “${glob}”, braces and “!” match only themselves. Write a glob for each choice, and bans in forbidden_files.`,
      ),
    );
  const original = parseContract(artifacts.originalContract, artifacts.taskId).value;
  const changes = original ? loosenings(original, contract) : [];
  if (changes.length === 0) return findings;
  const detail = `The contract is looser than when the task began: it ${changes.join(', ')}. Restore it, or have the change signed off.`;
  return [(crossCheck ? block : warn)('contract.changed', detail), ...findings];
}

function loosenings(before: Contract, now: Contract): string[] {
  const required = new Set(now.acceptance_criteria.map(identityOf));
  return [
    ...now.allowed_files
      .filter((glob) => !before.allowed_files.includes(glob))
      .map((glob) => `allows ${glob}`),
    ...before.forbidden_files
      .filter((glob) => !now.forbidden_files.includes(glob))
      .map((glob) => `no longer forbids ${glob}`),
    ...before.acceptance_criteria
      .filter((command) => !required.has(identityOf(command)))
      .map((command) => `no longer requires “${formatCommand(command)}”`),
    ...(before.off_scope === 'block' && now.off_scope !== 'block' ? ['lets off-scope writes pass'] : []),
  ];
}

/** Covers the parsed terms only, so layout, key order and notes can change. */
export const digestOf = (contract: Contract): string => sha256(JSON.stringify(contract));
