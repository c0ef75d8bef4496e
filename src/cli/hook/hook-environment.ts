import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import type { Environment } from '../../app/config.ts';
import { requireAbsolutePlugins } from '../../app/load-plugins.ts';
import { InvalidConfigError } from '../../gate/errors.ts';
import { readText } from '../../tools/read-input.ts';
import { parseDotenv } from '../parse-dotenv.ts';
import type { HookFlags } from './hook-settings.ts';

const MAX_SETTINGS_BYTES = 1024 * 1024;

/** The settings of the hook's gate. The agent controls the working folder, so no `.env` or store is read from it. */
export async function hookEnvironment(flags: HookFlags, inherited: Environment): Promise<Environment> {
  const file =
    flags.settings === undefined
      ? {}
      : parseDotenv(await readText(resolve(flags.settings), MAX_SETTINGS_BYTES));
  const environment: Environment = { ...file, ...inherited };
  requireAbsolutePlugins(environment);
  const policy = environment['HUMAN_GATE_POLICY']?.trim();
  if (policy && !isAbsolute(policy))
    throw new InvalidConfigError(
      'HUMAN_GATE_POLICY must be an absolute path here, since the agent controls the working folder.',
    );
  const dataDir = flags['data-dir'] ?? environment['HUMAN_GATE_DATA_DIR']?.trim();
  return {
    ...environment,
    HUMAN_GATE_DATA_DIR: dataDir ? resolve(dataDir) : join(homedir(), '.human-gate'),
    HUMAN_GATE_CHANNEL: flags.channel ?? (environment['HUMAN_GATE_CHANNEL']?.trim() || 'inbox'),
  };
}
