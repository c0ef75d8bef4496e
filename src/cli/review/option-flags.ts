import { readFileSync } from 'node:fs';
import { InvalidArgumentError, type Command } from 'commander';
import { InvalidRequestError, messageOf } from '../../gate/errors.ts';
import type { Link, ReviewOptions, StageOptions } from '../../gate/gate.ts';
import { decodeText } from '../../gate/text/encoding.ts';

export interface OptionFlags extends Omit<ReviewOptions, 'escalate' | 'stages' | 'links'> {
  link?: Link[];
  escalateAfter?: string;
  escalateTo?: string;
  stage?: StageOptions[];
}

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
const collectList = (value: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...value.split(',').flatMap((item) => item.trim() || []),
];

function wholeNumber(value: string): number {
  if (!/^\d+$/.test(value)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(value);
}

function collectStage(value: string, earlier: StageOptions[] = []): StageOptions[] {
  if (!value.trim().startsWith('{')) return [...earlier, { channel: value }];
  try {
    return [...earlier, JSON.parse(value) as StageOptions];
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${messageOf(error)}`);
  }
}

function collectLink(value: string, earlier: Link[] = []): Link[] {
  const [, label = 'Link', url] = /^(?:(.+?)=)??(https?:\/\/.*)$/is.exec(value) ?? [];
  if (!url) throw new InvalidArgumentError("Write it as 'Ticket=https://example.com/42'.");
  return [...earlier, { label, url }];
}

function readSchema(value: string): object {
  try {
    return JSON.parse(
      value.trim().startsWith('{') ? value : decodeText(readFileSync(value), value),
    ) as object;
  } catch (error) {
    throw new InvalidArgumentError(`It cannot be read as JSON: ${messageOf(error)}`);
  }
}

export function addOptionFlags(command: Command): Command {
  return command
    .option('--title <text>', 'a heading for the review')
    .option('--context <text>', 'background for colleagues')
    .option('--link <label=url>', 'a page for colleagues, such as the ticket (repeatable)', collectLink)
    .option('--schema <file>', 'JSON Schema that the draft and every edit must fit', readSchema)
    .option('--requested-by <who>', 'who asks; that person cannot approve')
    .option('--key <key>', 'the same key and request give the same review')
    .option('--timeout <duration>', 'such as 4h; 0 waits for ever')
    .option('--fallback <channel>', 'a channel to try when the last is unreachable (repeatable)', collectList)
    .option(
      '--approvers <people>',
      'Slack users, groups, addresses or inbox names, comma separated',
      collectList,
    )
    .option('--quorum <count>', 'how many distinct people must approve', wholeNumber)
    .option(
      '--stage <channel>',
      'a further sign-off: a channel, or a stage as JSON (repeatable)',
      collectStage,
    )
    .option('--different-people', 'nobody may approve two stages')
    .option('--remind-after <duration>', 'nudge those who are awaited')
    .option('--escalate-after <duration>', 'add the --escalate-to channel after this much silence')
    .option('--escalate-to <channel>', 'the backup channel')
    .option('--locked <pointer>', 'a field that cannot be edited, such as /to (repeatable)', collectList)
    .option('--recipients <addresses>', 'where the content goes, when it does not say so', collect)
    .option('--revises <id>', 'the last round')
    .option('--max-rounds <count>', 'the round cap', wholeNumber)
    .option('--campaign <name>', 'groups many reviews');
}

export function optionsFrom(flags: OptionFlags): ReviewOptions {
  const { escalateAfter: after, escalateTo: to, stage, link, ...options } = flags;
  if ((after === undefined) !== (to === undefined))
    throw new InvalidRequestError('--escalate-after and --escalate-to go together.');
  const escalate = after !== undefined && to !== undefined ? { after, to } : undefined;
  return { ...options, stages: stage, links: link, escalate };
}
