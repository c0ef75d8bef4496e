import type { Command } from 'commander';
import { damagedReview } from '../../gate/damage.ts';
import { STATUSES, type ListQuery } from '../../gate/gate.ts';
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
        const page = await gate.list(query);
        for (const id of page.damaged ?? []) tell(damagedReview(id).message);
        if (output === 'json') return printJson(page);
        if (page.items.length === 0) return tell('No reviews.');
        const rows = page.items.map(({ id, status, createdAt, channel, title, campaign, result }) => [
          id ?? '',
          status,
          utc(createdAt),
          shorten(channel ?? '', 30),
          shorten([...new Set(result?.reviewers.map(({ name }) => name))].join(', '), 24),
          shorten(title ?? campaign ?? '', 50),
        ]);
        const header = ['ID', 'STATUS', 'OPENED (UTC)', 'CHANNEL', 'REVIEWERS', 'TITLE'];
        print(table([header, ...rows]));
        if (page.next) tell(`There are more. Add --cursor ${page.next}`);
      }),
    );
}
