import { createContext, Script } from 'node:vm';

/** Ordinary schemas take a few milliseconds on the largest content. */
const LIMIT_MS = 250;
const MAX_TRIES = 4;

let runner: { script: Script; context: { work?: (() => unknown) | undefined } } | undefined;

/**
 * The result of `work`, or `undefined` if it had to be stopped. `node:vm` is used for its timeout alone, which can stop
 * a regular expression midway. A try that spent its time waiting for a busy processor does not count.
 */
export function withinTimeLimit<T extends object | boolean>(work: () => T): T | undefined {
  const { script, context } = (runner ??= { script: new Script('work()'), context: createContext({}) });
  const start = process.cpuUsage();
  for (let tries = 1; tries <= MAX_TRIES; tries++) {
    try {
      context.work = work;
      return script.runInContext(context, { timeout: LIMIT_MS * tries }) as T;
    } catch (error) {
      // Runaway recursion uses up the stack before the time.
      if (error instanceof RangeError) break;
      if ((error as { code?: unknown }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
      if (process.cpuUsage(start).user / 1000 > LIMIT_MS * 0.8) break;
    } finally {
      context.work = undefined;
    }
  }
  return undefined;
}
