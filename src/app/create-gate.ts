import { InvalidConfigError, StoreUnavailableError } from '../gate/errors.ts';
import type { Gate } from '../gate/gate.ts';
import { gateMethods } from '../gate/service/gate-methods.ts';
import type { Backend } from '../gate/service/reviews.ts';
import type { GateConfig } from './config.ts';

/** How long `close` waits for messages that are on their way. Any that remain go out when a gate next runs. */
const DRAIN_LIMIT = 5000;

/**
 * A gate in this process, or with `url` a client of a service. It connects on first use, which is also when a broken
 * setting is reported. Call `close` when done.
 */
export function createGate(config: GateConfig = {}): Gate {
  if (typeof config !== 'object' || config === null)
    throw new InvalidConfigError('createGate takes an object of settings.');
  const options = { config: { ...config }, environment: { ...process.env } };
  let backend: Promise<Backend> | undefined;
  let closing: Promise<void> | undefined;

  async function open(): Promise<Backend> {
    try {
      return await (await import('./backend.ts')).openBackend(options);
    } catch (error) {
      backend = undefined;
      throw error;
    }
  }

  async function close(): Promise<void> {
    const opened = await backend?.catch(() => undefined);
    await opened?.drain(DRAIN_LIMIT);
    await opened?.close();
  }

  return {
    ...gateMethods(async (act) => {
      if (closing) throw new StoreUnavailableError('The gate has been closed. Make another with createGate.');
      return act(await (backend ??= open()));
    }),
    close: () => (closing ??= close()),
  };
}
