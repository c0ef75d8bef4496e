import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { readCoreSettings } from '../../app/core-settings.ts';
import { openRuntime, type Runtime } from '../../app/runtime.ts';
import { createSettings } from '../../app/settings.ts';
import { InvalidConfigError } from '../../gate/errors.ts';

/** For work on the store itself. In the wrong folder it fails, where a new empty store would look like a clean result. */
export async function withStore<T>(
  act: (runtime: Runtime) => Promise<T>,
  { mayCreate = false } = {},
): Promise<T> {
  const { REDIS_URL, HUMAN_GATE_DATA_DIR, HUMAN_GATE_URL } = readCoreSettings(
    createSettings({}, process.env),
  );
  if (!REDIS_URL && !existsSync(HUMAN_GATE_DATA_DIR) && (!mayCreate || HUMAN_GATE_URL)) {
    const note = HUMAN_GATE_URL
      ? ' This command needs the store itself, so it cannot use HUMAN_GATE_URL.'
      : '';
    throw new InvalidConfigError(
      `There is no store in ${resolve(HUMAN_GATE_DATA_DIR)}.${note} Run it where the gate runs, or set HUMAN_GATE_DATA_DIR or REDIS_URL.`,
    );
  }
  const runtime = await openRuntime({ listens: false });
  try {
    return await act(runtime);
  } finally {
    await runtime.close();
  }
}
