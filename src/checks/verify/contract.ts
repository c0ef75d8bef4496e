import { createHash } from 'node:crypto';
import { z } from 'zod';
import { CommandLine } from './command-line.ts';
import { parseArtifact, TaskId, type Parsed } from './parse-artifact.ts';

// Other tools give these a meaning. Here they would silently match nothing.
const Glob = z
  .string()
  .trim()
  .min(1, 'a glob is empty')
  .refine((glob) => !/\{[^{},]*,[^{}]*\}/.test(glob), 'write one glob for each choice in the braces')
  .refine((glob) => !glob.startsWith('!'), 'a glob cannot be negated');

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

/** Of the terms alone, so that layout, key order and notes can change. */
export const digestOf = (contract: Contract): string =>
  createHash('sha256').update(JSON.stringify(contract)).digest('hex');
