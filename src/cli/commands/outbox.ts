import type { Command } from 'commander';
import { damagedReview } from '../../gate/damage.ts';
import { InvalidRequestError } from '../../gate/errors.ts';
import type { Core } from '../../gate/service/core.ts';
import { listOf } from '../../gate/text/format.ts';
import { listOutbox, resolveUnknown, type OutboxEntry } from '../../operations/outbox.ts';
import { choiceOption, outputOption, print, printJson, tell, type OutputFlags } from '../output.ts';
import { table, utc } from '../table.ts';
import { withStore } from '../with-store.ts';

interface Flags extends OutputFlags {
  sendAgain?: true;
  mark?: 'sent' | 'failed';
  reason?: string;
}

const CHOICES = '--send-again, --mark sent or --mark failed';

export function define(command: Command): void {
  command
    .argument('[ids...]', 'the unknown mails to decide')
    .option('--send-again', 'send them again; anyone who did get one gets a second copy')
    .addOption(
      choiceOption('--mark <result>', 'record what you found out', ['sent', 'failed']).conflicts('sendAgain'),
    )
    .option('--reason <text>', 'shown to the reviewers, and kept in the audit')
    .addOption(outputOption())
    .action(async (ids: string[], { sendAgain, mark, reason, output }: Flags) => {
      const resolution = sendAgain ? 'send-again' : mark;
      if (ids.length > 0 !== (resolution !== undefined))
        throw new InvalidRequestError(
          `To decide, name the reviews and give ${CHOICES}. To list, give neither.`,
        );
      await withStore(async ({ core }) => {
        if (!resolution) return list(core, output);
        for (const id of new Set(ids)) {
          await resolveUnknown(core, id, resolution, reason);
          if (output !== 'json')
            print(
              mark
                ? `Review ${id} is marked as ${mark}.`
                : `Review ${id} is queued. A running gate sends it.`,
            );
        }
        if (output === 'json') printJson({ resolution, ids });
      });
    });
}

async function list({ store }: Core, output: Flags['output']): Promise<void> {
  const items = await listOutbox(store, (id) => tell(damagedReview(id).message));
  if (output === 'json') return printJson({ items });
  if (items.length === 0) return tell('No approved mail is waiting, and none is unknown.');
  print(items.flatMap(linesOf));
  if (items.some(({ status }) => status === 'unknown'))
    tell(`Look for each Message-ID in the mail server's log. Then run human-gate outbox ID with ${CHOICES}.`);
}

function linesOf({ id, status, since, from, to, subject, messageId, detail }: OutboxEntry): string[] {
  const rows = [
    ['  From', from],
    ['  To', listOf(to, 10)],
    ['  Subject', subject],
    ['  Message-ID', messageId],
    ...(detail ? [['  Why', detail]] : []),
  ];
  return [`${id}  ${status} since ${utc(since)} UTC`, ...table(rows), ''];
}
