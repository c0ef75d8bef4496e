import { statSync } from 'node:fs';
import type { Command } from 'commander';
import { InvalidRequestError } from '../../gate/errors.ts';
import { INDEX } from '../../gate/review/indexes.ts';
import { counted } from '../../gate/text/format.ts';
import { importStore } from '../../operations/backup.ts';
import type { LeftOutReason, RecordsReport } from '../../operations/backup-records.ts';
import { lastingRecord } from '../../operations/lasting-records.ts';
import { outputOption, print, printJson, tell, type OutputFlags } from '../output.ts';
import { withStore } from '../with-store.ts';

function tellHeldBack(post: string, ids: string[]): void {
  tell(
    `Held back the ${post} of ${counted(ids.length, 'approved review')}. Check whether the receiver has acted since the backup:\n${ids.join('\n')}`,
  );
}

const LEFT_OUT: Record<LeftOutReason, string> = {
  removed: 'Not restored, because this gate has removed them since the backup, maybe on purpose:',
  changed: "Kept as this store has them, and not replaced with the backup's:",
  'damaged-in-store':
    'Not restored, because they are damaged in this store. Remove each with human-gate remove-damaged --record NAME:',
  'damaged-in-backup': 'Not restored, because they are damaged in the backup:',
};

function describeRecords({ recordsLeftOut = [], recordsReplaced = [] }: RecordsReport): string[] {
  const under = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
  const leftOut = Object.entries(LEFT_OUT).flatMap(([reason, heading]) =>
    under(
      heading,
      recordsLeftOut
        .filter((one) => one.reason === reason)
        .map(({ key, isMissing }) => {
          const advice = lastingRecord(key)?.[isMissing ? 'ifLost' : 'ifChanged'];
          return advice && (isMissing || reason === 'changed') ? `${key}. ${advice}` : key;
        }),
    ),
  );
  const replaced =
    "Replaced with the backup's. Links, keys and secrets that came from this store's values stop working:";
  return [...leftOut, ...under(replaced, recordsReplaced)];
}

export function define(command: Command): void {
  command
    .argument('<file>', 'a backup that human-gate export made')
    .addOption(outputOption())
    .action(async (file: string, { output }: OutputFlags) => {
      // The file is read once to check it and again to import it, so it cannot be a pipe.
      if (!statSync(file, { throwIfNoEntry: false })?.isFile())
        throw new InvalidRequestError(`There is no file ${file}. Name a backup on disk.`);
      const { store, unknown, ...tally } = await withStore(
        async ({ core }) => ({
          store: core.store.description,
          ...(await importStore(core.store, file)),
          unknown: await core.store.count(INDEX.inDoubt),
        }),
        { mayCreate: true },
      );
      if (unknown > 0)
        tell(
          `${counted(unknown, 'approved mail')} may or may not have gone out. Decide with: human-gate outbox`,
        );
      if (tally.heldCallbacks) tellHeldBack('callback', tally.heldCallbacks);
      if (tally.heldWebhookPosts) tellHeldBack('webhook post', tally.heldWebhookPosts);
      tell(describeRecords(tally));
      if (output === 'json') return printJson({ store, ...tally });
      print(
        `Restored ${counted(tally.reviews, 'review')} (${tally.pending} pending) and ${counted(tally.records, 'record')}. Store: ${store}.`,
      );
      if (tally.alreadyThere > 0)
        print(`Already there, and left unchanged: ${counted(tally.alreadyThere, 'review')}.`);
      if (tally.otherRecordsLeftOut)
        print(
          `Not restored, because this gate's own state is newer: ${counted(tally.otherRecordsLeftOut, 'record')} of sessions, counters, positions and the like.`,
        );
      if (tally.records > 0)
        tell('Restart any gate that runs on this store, so that it takes the restored secrets.');
    });
}
