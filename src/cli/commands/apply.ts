import type { Command } from 'commander';
import { counted } from '../../gate/text/format.ts';
import { applyCollected } from '../../tools/file-review/commands/apply-edits.ts';
import { defineFileCommand } from '../file-command.ts';

export function define(command: Command): void {
  defineFileCommand(command, async (review) => {
    const applied = await applyCollected(review);
    if (applied.ending !== 'passed') return applied;
    const { edits, written } = applied;
    const unchanged =
      edits === 0 ? 'The last round has no edits.' : `The edits are already in ${review.name}.`;
    return {
      ending: 'passed',
      json: { artifact: review.file, edits, written },
      lines: [written ? `Wrote ${counted(edits, 'edit')} into ${review.name}.` : unchanged],
    };
  });
}
