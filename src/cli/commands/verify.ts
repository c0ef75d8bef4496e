import { InvalidArgumentError, type Command } from 'commander';
import { DEFAULT_FLOOR } from '../../checks/verify/verify.ts';
import { EXIT } from '../exit-codes.ts';
import { outputOption, printJson, type OutputFlags } from '../output.ts';
import { printReport } from '../verify/print-report.ts';
import { environmentBeforeDotenv, findProject } from '../verify/project.ts';
import { verifyTask, type VerifyFlags } from '../verify/verify-task.ts';

export function define(command: Command): void {
  const env = environmentBeforeDotenv();
  command
    .argument('<task-id>', 'the task, whose contract is outputs/scope/closed/<task-id>.json')
    .option('--strict', 'turn every warning into a block')
    .option('--rerun', 'run the acceptance commands now, and ignore their records')
    .option('--base <ref>', 'where the task began (default: its fork from the main branch)')
    .option('--coverage <file>', 'lcov, an Istanbul summary, or {current, previous}')
    .option('--previous-coverage <file>', 'the coverage report of the last merge')
    .option('--floor <fraction>', 'the least coverage that passes', parseFloor, DEFAULT_FLOOR)
    .option(
      '--signers <source>',
      'who may override: an allowed_signers file outside the repository, or REF:PATH',
    )
    .option('--allow-hmac', 'also honour overrides signed with VERIFY_OVERRIDE_SECRET')
    .option('--contract <source>', 'read the contract from another file, or from REF:PATH')
    .option('--scope-report <file>', 'read the scope report from another file')
    .option('--records <file>', 'read the command records from another file')
    .option('--rules <file>', 'require this rule report')
    .addOption(outputOption())
    .action(async (taskId: string, flags: VerifyFlags & OutputFlags) => {
      const { report } = await verifyTask(findProject(env), taskId, flags);
      if (flags.output === 'json') printJson(report);
      else printReport(report);
      process.exitCode = report.passed ? EXIT.passed : EXIT.refused;
    });
}

function parseFloor(text: string): number {
  const floor = /^\d*\.?\d+%?$/.test(text) ? parseFloat(text) / (text.endsWith('%') ? 100 : 1) : NaN;
  if (floor <= 1) return floor;
  throw new InvalidArgumentError('Write it as 0.8 or 80%.');
}
