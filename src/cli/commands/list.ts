import type { Command } from 'commander';
import { damagedReview } from '../../gate/damage.ts';
import { STATUSES, type ListQuery, type Page, type Review } from '../../gate/gate.ts';
import { listInParts } from '../../gate/service/list-in-parts.ts';
import { choiceOption, outputOption, print, printJson, tell, type OutputFlags } from '../output.ts';
import { shorten, table, utc } from '../table.ts';
import { withGate } from '../with-gate.ts';

export function define(command: Command): void {
  command
    .addOption(choiceOption('--status <status>', 'only reviews with this status', STATUSES))
    .option('--campaign <name>', "only this campaign's reviews")
    .option('--limit <count>', 'how many, up to 500', Number, 50)
    .option('--cursor <id>', 'go on after this review')
    .addOption(outputOption())
    .action(({ output, ...query }: ListQuery & OutputFlags) =>
      withGate(async (gate) => {
        const page: Page<Review> = { items: [], next: null };
        const rows: string[][] = [];
        const damaged = new Set<string>();
        for await (const part of listInParts(gate.list, query)) {
          if (output === 'json') page.items.push(...part.items);
          else rows.push(...part.items.map(rowOf));
          for (const id of part.damaged ?? []) damaged.add(id);
          page.next = part.next;
        }
        for (const id of damaged) tell(damagedReview(id).message);
        if (output === 'json')
          return printJson({ ...page, ...(damaged.size > 0 && { damaged: [...damaged] }) });
        if (rows.length === 0) return tell('No reviews.');
        print(table([['ID', 'STATUS', 'OPENED (UTC)', 'CHANNEL', 'REVIEWERS', 'TITLE'], ...rows]));
        if (page.next) tell(`There are more. Add --cursor ${page.next}`);
      }),
    );
}

const rowOf = ({ id, status, createdAt, channel, title, campaign, result }: Review): string[] => [
  id ?? '',
  status,
  utc(createdAt),
  shorten(channel ?? '', 30),
  shorten([...new Set(result?.reviewers.map(({ name }) => name))].join(', '), 24),
  shorten(title ?? campaign ?? '', 50),
];
