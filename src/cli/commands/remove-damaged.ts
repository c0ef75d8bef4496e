import type { Command } from 'commander';
import { EMPTIED_AT, isSharedValue, REMOVAL_NOTE_HOURS } from '../../gate/shared-values.ts';
import { removeDamagedRecord, removeDamagedReview } from '../../operations/damaged.ts';
import { lastingRecord } from '../../operations/lasting-records.ts';
import { print } from '../output.ts';
import { withStore } from '../with-store.ts';

function nextStep(key: string): string {
  if (key === EMPTIED_AT) return 'From now on, human-gate import restores only reviews into this store.';
  const advice = lastingRecord(key)?.ifLost ?? 'The gate goes on without it.';
  return isSharedValue(key)
    ? `To get it back, restore a backup within ${REMOVAL_NOTE_HOURS} hours with human-gate import, and then restart the gate.\nWithout a backup, the gate makes a new one. ${advice}`
    : `An import into this gate does not bring it back. ${advice}`;
}

export function define(command: Command): void {
  command
    .argument('<ids...>', 'the reviews that doctor reports as damaged')
    .option('--record', "the ids name internal records, such as a mailbox's read position, and not reviews")
    .action((ids: string[], { record }: { record?: true }) =>
      withStore(async ({ core: { store } }) => {
        for (const id of ids) {
          await (record ? removeDamagedRecord : removeDamagedReview)(store, id);
          print(
            `Removed ${id}. ${record ? nextStep(id) : 'If a backup holds it, human-gate import brings it back.'}`,
          );
        }
      }),
    );
}
