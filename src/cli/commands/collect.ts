import type { Command } from 'commander';
import { hashJson } from '../../gate/content/json.ts';
import { counted } from '../../gate/text/format.ts';
import { collect } from '../../tools/file-review/commands/collect.ts';
import { roundsLeft } from '../../tools/file-review/file-review.ts';
import { labelOf, type BatchItem } from '../../tools/file-review/sidecar/batch.ts';
import { defineFileCommand } from '../file-command.ts';
import { tell } from '../output.ts';

const marked = (mark: string, text: string): string[] =>
  text.split(/\r?\n/).map((line) => `  ${mark}${line}`);

function describeItem(item: BatchItem): string[] {
  const { id, block, quote, feedback, before, after = '' } = item;
  return [
    `${id} ${labelOf(item)} ${block}`.trim(),
    ...(quote ? marked('> ', quote) : []),
    ...(before === undefined ? [] : [...marked('- ', before), ...marked('+ ', after)]),
    ...(feedback ? marked('', feedback) : []),
  ];
}

export function define(command: Command): void {
  defineFileCommand(command, async (review) => {
    const collected = await collect(review);
    if (collected.ending !== 'passed') return collected;
    const { batch, problems, warnings, objections, edits } = collected.round;
    const { round, reviewer, items, overall_note: note } = batch;
    const remaining = roundsLeft(review.record);
    if (!collected.fresh) {
      tell(`Nothing has changed since round ${round} was collected, so no round was spent.`);
      if (review.record.asking) {
        const header = `<!-- human-gate:v1 round=${round + 1} -->`;
        tell(`Round ${round + 1} is still open. A reviewer who has the same answer adds the line ${header}`);
      }
    }

    const carried = objections.filter((objection) => objection.round < round);
    const canApply =
      edits.length > 0 ? ['Run apply before you change the file, to write the edits into it.'] : [];
    return {
      ending: 'passed',
      json: {
        batch,
        problems,
        round,
        rounds_remaining: remaining,
        ...(edits.length > 0 && { feedback: { version: 1, base: hashJson(collected.text), edits } }),
        warnings,
        open_objections: objections.map(({ id: _id, ...objection }) => objection),
      },
      lines: [
        `Round ${round} of ${review.name}, from ${reviewer || 'an unnamed reviewer'}: ${counted(items.length, 'item')}, ${counted(objections.length, 'objection')} open, ${counted(remaining, 'round')} left.`,
        ...items.flatMap(describeItem),
        ...(note ? ['NOTE', ...marked('', note)] : []),
        ...carried.flatMap(({ reference, severity, by, text }) => [
          `Still open: ${reference} ${severity.toUpperCase()} by ${by}`,
          ...marked('', text),
        ]),
        ...problems.map((problem) => `Problem: ${problem}`),
        ...warnings.map((warning) => `Warning: ${warning}`),
        ...canApply,
      ],
    };
  });
}
