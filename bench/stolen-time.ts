import { existsSync, readFileSync } from 'node:fs';

const COUNTERS = '/proc/stat';

function ticks(): { stolen: number; all: number } {
  const states = readFileSync(COUNTERS, 'utf8').split(/\s+/).slice(1, 9).map(Number);
  return { stolen: states.at(-1) ?? 0, all: states.reduce((sum, one) => sum + one) };
}

/** Gives a function for the percentage of CPU time that a virtual machine's host has withheld since. Linux only. */
export function watchStolenTime(): (() => number) | undefined {
  if (!existsSync(COUNTERS)) return undefined;
  const start = ticks();
  return () => {
    const { stolen, all } = ticks();
    return (100 * (stolen - start.stolen)) / (all - start.all);
  };
}
