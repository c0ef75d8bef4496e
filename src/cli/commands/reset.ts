import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { reset } from '../../tools/file-review/commands/reset.ts';
import { defineFileCommand } from '../file-command.ts';

export function define(command: Command): void {
  defineFileCommand(command, async (review) => {
    const { name, file, sidecar } = review;
    await reset(review);
    const present = existsSync(sidecar);
    return {
      ending: 'passed',
      json: { artifact: file, reset: true, sidecar, sidecar_present: present },
      lines: [
        `The review of ${name} starts afresh. Its audit trail is kept.`,
        ...(present ? [`${sidecar} is still there. Delete it unless it is meant for the new review.`] : []),
      ],
    };
  });
}
