import type { Command } from 'commander';
import { openBackend } from '../../app/backend.ts';
import { freezeContent } from '../../gate/content/content.ts';
import { closeAfter } from '../../tools/close-after.ts';
import { outputOption, print, printJson, type OutputFlags } from '../output.ts';
import { describeHistory } from '../review/history.ts';

export function define(command: Command): void {
  command
    .argument('<id>', 'the review')
    .addOption(outputOption())
    .action(async (id: string, { output }: OutputFlags) => {
      await closeAfter(await openBackend(), async (backend) => {
        const review = await backend.get(id);
        const events = await backend.events(id);
        // Attachments are shown by their digests.
        if (review.result) review.result.content = freezeContent(review.result.content).content;
        if (output === 'json') printJson({ ...review, events });
        else print(describeHistory(review, events));
      });
    });
}
