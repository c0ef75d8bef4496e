import { messageOf, StoreUnavailableError } from '../gate/errors.ts';
import type { Check } from '../gate/store.ts';
import { checkGate, checkService, failed } from '../operations/doctor.ts';
import { openBackend } from './backend.ts';
import { readCoreSettings } from './core-settings.ts';
import { openRuntime, type Runtime, type RuntimeOptions } from './runtime.ts';
import { createSettings } from './settings.ts';

/** Runs `doctor`'s checks on the gate that these settings describe. */
export async function diagnose(options: RuntimeOptions = {}): Promise<Check[]> {
  let runtime: Runtime;
  const broken: Check[] = [];
  function onBrokenPolicy(error: unknown): undefined {
    const advice = 'A running gate keeps the last good version, and a new one will not start.';
    broken.push(failed('policy', `${messageOf(error)}\n${advice}`));
  }
  try {
    const { HUMAN_GATE_URL: url } = readCoreSettings(createSettings(options.config, options.environment));
    if (url) return [await checkService(await openBackend(options), url)];
    runtime = await openRuntime({ ...options, listens: false, onBrokenPolicy });
  } catch (error) {
    return [failed(error instanceof StoreUnavailableError ? 'store' : 'settings', error)];
  }
  const { core, desk, features, coreSettings } = runtime;
  const checks = features.flatMap(({ name = 'settings', check }) => (check ? { name, run: check } : []));
  const explicitUrl = coreSettings.HUMAN_GATE_PUBLIC_URL !== undefined;
  return [
    ...broken,
    ...(await checkGate({ core, desk, explicitUrl, checks }).finally(() => runtime.close())),
  ];
}
