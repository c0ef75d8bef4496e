import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Command } from 'commander';
import { exactTransport } from '../../agents/mcp/exact-transport.ts';
import { ownReviews, type McpPolicy } from '../../agents/mcp/own-reviews.ts';
import { createMcpServer } from '../../agents/mcp/server.ts';
import { InvalidConfigError } from '../../gate/errors.ts';
import type { ReviewOptions } from '../../gate/gate.ts';
import { LEVELS } from '../../gate/level.ts';
import { Options, parseRequest } from '../../gate/request.ts';
import { parseDuration } from '../../gate/time/duration.ts';
import { choiceOption, tell } from '../output.ts';
import { untilStopped } from '../until-stopped.ts';
import { withGate } from '../with-gate.ts';

/** Clients give up on a call after 60 s. */
const MAX_WAIT = 50_000;

interface Flags extends Pick<McpPolicy, 'name' | 'level' | 'channel'>, ReviewOptions {
  wait: string;
}

export function define(command: Command): void {
  command
    .addOption(choiceOption('--level <level>', 'when to ask', LEVELS).default('all'))
    .option('--channel <channel>', 'where to ask; HUMAN_GATE_CHANNEL by default')
    .option('--name <name>', 'who asks; a server sees only the reviews of its name', 'agent')
    .option('--wait <duration>', 'how long one wait_for_review lasts, up to 50s', '45s')
    .option('--timeout <duration>', 'how long a review stays open')
    .option('--approvers <people>', 'who may approve, comma separated', (text) => text.split(','))
    .option('--quorum <count>', 'how many of them must', Number)
    .option('--max-rounds <count>', 'the round cap', Number)
    .action(async (flags: Flags) => {
      const policy = policyFrom(flags);
      const version = command.parent?.version() as string;
      await withGate(async (gate) => {
        const reviews = ownReviews(gate, policy);
        const ended = Promise.race([once(process.stdin, 'end'), untilStopped()]);
        const server = serveStdio(() => createMcpServer(reviews, version), {
          transport: exactTransport(process.stdin, process.stdout),
          onerror: (error) => tell(error.message),
        });
        await ended;
        await server.close();
        process.stdin.destroy();
      });
    });
}

/** Checked at the start, where the operator sees it, rather than on a model's first call. */
function policyFrom({ level, channel, name, wait, ...options }: Flags): McpPolicy {
  const maxWait = parseDuration(wait);
  if (!maxWait || maxWait > MAX_WAIT) throw new InvalidConfigError('--wait must be a duration of up to 50s.');
  if (!/^\S.{0,99}$/.test(name)) throw new InvalidConfigError('--name must be 1 to 100 characters.');
  if (
    level !== 'none' &&
    level !== 'policy' &&
    !(channel || process.env['HUMAN_GATE_CHANNEL'] || process.env['HUMAN_GATE_URL'])
  )
    throw new InvalidConfigError(
      'Say where to ask: pass --channel, such as inbox, or set HUMAN_GATE_CHANNEL.',
    );
  return { name, level, channel, maxWait, options: parseRequest(Options, options, '') };
}
