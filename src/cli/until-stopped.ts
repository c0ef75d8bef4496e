import { once } from 'node:events';

/** Aborts at the first SIGINT or SIGTERM. A second one ends the process at once. */
export function abortOnStop(): AbortController {
  const controller = new AbortController();
  const stop = (): void => {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    controller.abort();
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return controller;
}

export const untilStopped = (): Promise<unknown> => once(abortOnStop().signal, 'abort');
