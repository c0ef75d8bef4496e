import { lstatSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { InvalidRequestError } from '../../gate/errors.ts';
import { counted } from '../../gate/text/format.ts';
import { exportStore } from '../../operations/backup.ts';
import { EXIT, outputOption, print, printJson, tell, type OutputFlags } from '../output.ts';
import { withStore } from '../with-store.ts';

function checkTarget(file: string, force: boolean): void {
  const found = lstatSync(file, { throwIfNoEntry: false });
  if (file === '-' || (found && !found.isFile()))
    throw new InvalidRequestError(`${file} is not a plain file. Name one, such as backup.jsonl.`);
  if (found && !force) throw new InvalidRequestError(`${file} exists. Name another file, or add --force.`);
  if (!statSync(dirname(file), { throwIfNoEntry: false }))
    throw new InvalidRequestError(`There is no folder ${dirname(file)}.`);
}

export function define(command: Command): void {
  command
    .argument('<file>', 'the backup to write')
    .option('--force', 'replace the file if it exists')
    .addOption(outputOption())
    .action(async (file: string, { force = false, output }: OutputFlags & { force?: boolean }) => {
      checkTarget(file, force);
      const tally = await withStore(async ({ core, desk }) => {
        // Creates the store's id if it has none yet. `import` uses it to recognise the same gate.
        // A full store cannot take one, and must still be saved.
        await desk.storeId().catch(() => {});
        return exportStore(core.store, file);
      });
      for (const problem of tally.skipped ?? []) tell(`Not saved: ${problem}`);
      for (const problem of tally.savedDamaged ?? [])
        tell(`Saved as damaged, so that it still keeps people out: ${problem}`);
      if (tally.skipped || tally.savedDamaged) process.exitCode = EXIT.refused;
      if (output === 'json') return printJson({ file, ...tally });
      print(
        `Saved ${counted(tally.reviews, 'review')} (${tally.pending} pending) and ${counted(tally.records, 'record')} to ${file}.`,
      );
      tell("It holds every draft and the gate's secrets. Keep it private.");
    });
}
