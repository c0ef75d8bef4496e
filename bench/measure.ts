import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const KILOBYTE = 'Dear Sam, thank you for your time on Tuesday. '.repeat(23).slice(0, 1024);

/** Set by `--quick`. It is in the environment so that each measurement's own process inherits it. */
export const QUICK = 'BENCH_QUICK';

/** A count for the full run, or for a quick one. */
export const sized = (full: number, quick: number): number => (process.env[QUICK] ? quick : full);

export function percentile(values: number[], fraction: number): number {
  return (
    values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * fraction), values.length - 1)] ?? NaN
  );
}

export const median = (values: number[]): number => percentile(values, 0.5);

export async function timed(act: () => unknown): Promise<number> {
  const start = performance.now();
  await act();
  return performance.now() - start;
}

/** Runs `act` `total` times, `inFlight` at once. */
export async function repeat(
  total: number,
  inFlight: number,
  act: (index: number) => Promise<unknown>,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < total) await act(next++);
  };
  await Promise.all(Array.from({ length: inFlight }, lane));
}

/** Runs one measurement in a process of its own, so that none warms or burdens another. It prints JSON last. */
export async function inOwnProcess<T>(script: string, ...args: string[]): Promise<T> {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, ['--import', 'tsx', path, ...args], {
    timeout: 900_000,
  });
  return JSON.parse(stdout.trim().split('\n').at(-1) ?? '') as T;
}

/** Never a default, which would be some server that the benchmark did not start. */
export function storeArgument(): string {
  const store = process.argv[2];
  if (!store) throw new Error('This script needs the address of a private store. Run npm run bench.');
  return store;
}
