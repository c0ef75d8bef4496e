import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { Environment } from '../../app/config.ts';
import { shellWord } from '../../gate/text/format.ts';
import { readDuration, readHookSettings, wantedTimeout, type HookFlags } from './hook-settings.ts';

const HEADROOM = 60_000;

export const HOOK_FILE = createRequire(import.meta.url).resolve('#built/src/cli/hook/hook.cjs');

/** Makes paths absolute and copies settings from the environment, so that the flags work in any folder. */
export function resolveFlags(given: HookFlags, environment: Environment): HookFlags {
  const absolute = (path: string | undefined): string | undefined => (path ? resolve(path) : undefined);
  const flags = {
    ...given,
    categories: given.categories ?? (environment['HUMAN_GATE_RISK_CATEGORIES']?.trim() || undefined),
    rules: absolute(given.rules ?? environment['HUMAN_GATE_RISK_RULES']?.trim()),
    settings: absolute(given.settings),
    channel: environment['HUMAN_GATE_CHANNEL'],
    'data-dir': environment['HUMAN_GATE_DATA_DIR'],
    'host-timeout': given['host-timeout'] ?? `${Math.ceil((wantedTimeout(given) + HEADROOM) / 1000)}s`,
  };
  readHookSettings(flags);
  return flags;
}

export function hostSettings(flags: HookFlags): object {
  const words = Object.entries(flags).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, value],
  );
  const hook = {
    type: 'command',
    // Exit code 2 blocks the call, also when Node or this package has gone.
    command: `${[process.execPath, HOOK_FILE, ...words].map(shellWord).join(' ')} || exit 2`,
    timeout: Math.ceil(readDuration('host-timeout', flags['host-timeout'] ?? '') / 1000),
    onFailure: 'block',
  };
  return { hooks: { PreToolUse: [{ matcher: '*', hooks: [hook] }] } };
}
