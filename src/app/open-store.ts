import type { Log } from '../gate/log.ts';
import type { Store } from '../gate/store.ts';
import type { CoreSettings } from './core-settings.ts';

/** A Redis that is set but down is an error, never a silent switch to the embedded store. */
export async function openStore(settings: CoreSettings, log: Log): Promise<Store> {
  if (settings.REDIS_URL) {
    const { openRedisStore } = await import('../../queue/redis/store.ts');
    return openRedisStore(settings.REDIS_URL, settings.HUMAN_GATE_NAMESPACE, log);
  }
  const { openEmbeddedStore } = await import('../../queue/embedded/store.ts');
  return openEmbeddedStore(settings.HUMAN_GATE_DATA_DIR, log);
}
