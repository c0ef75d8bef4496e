import { InvalidConfigError } from '../gate/errors.ts';
import type { Backend } from '../gate/service/reviews.ts';
import { readCoreSettings } from './core-settings.ts';
import type { RuntimeOptions } from './runtime.ts';
import { createSettings } from './settings.ts';

export async function openBackend(options: RuntimeOptions = {}): Promise<Backend> {
  const settings = readCoreSettings(createSettings(options.config, options.environment));
  const { HUMAN_GATE_URL: url, HUMAN_GATE_API_KEY: apiKey, HUMAN_GATE_DELIVERY_WINDOW: retryFor } = settings;
  if (url === undefined) return (await import('./local-backend.ts')).openLocalBackend(options);

  if (apiKey === undefined)
    throw new InvalidConfigError('HUMAN_GATE_URL needs HUMAN_GATE_API_KEY. human-gate serve prints both.');
  if (options.config?.channels?.length) {
    throw new InvalidConfigError(
      'channels cannot be used with HUMAN_GATE_URL, because the service does the asking.',
    );
  }
  if (options.config?.policy)
    throw new InvalidConfigError(
      'policy cannot be used with HUMAN_GATE_URL, because the service applies its own.',
    );
  const { connectService } = await import('../api/client.ts');
  return { ...connectService({ url, apiKey, retryFor }), drain: async () => {} };
}
