import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { statusOf } from '../../tools/file-review/commands/status.ts';
import { roundsCollected } from '../../tools/file-review/file-review.ts';
import { describeViolation, type RuleOptions } from '../../tools/file-review/rounds/closing-rules.ts';
import { defineFileCommand, STRICT_FLAG, warningsOf } from '../file-command.ts';

export function define(command: Command): void {
  defineFileCommand<RuleOptions>(command.option(...STRICT_FLAG), async (review, flags) => {
    const { record, name, file, sidecar } = review;
    const { last, sent, maxRounds } = record;
    const current = await statusOf(review, flags);
    const { status, ending, closed } = current;
    const refusals = current.refusals.map(describeViolation);
    const warnings = warningsOf(current, review);
    const rounds = roundsCollected(record);
    const summary = {
      passed: closed ? 'closed' : 'clear to close',
      refused: 'close would refuse',
      feedbackWaits: 'feedback is waiting to be collected',
      waiting: `waiting for feedback ${sent ? `in ${sent.channel}` : `at ${sidecar}`}`,
    }[ending];
    return {
      ending,
      json: {
        artifact: file,
        rounds_collected: rounds,
        max_rounds: maxRounds,
        closed,
        sidecar,
        sidecar_present: existsSync(sidecar),
        status,
        ...(last && {
          blocking_open: Math.max(last.objections.length, last.batch.blocking_open),
          would_refuse: refusals,
          warnings,
        }),
        ...(sent && { channel: sent.channel, review_id: sent.reviewId }),
      },
      lines: [
        `${name}: ${summary}. Rounds collected: ${rounds} of ${maxRounds}.`,
        ...(last ? refusals : []),
        ...warnings.map((warning) => `Warning: ${warning}`),
      ],
    };
  });
}
