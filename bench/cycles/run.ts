import { setTimeout as delay } from 'node:timers/promises';
import { percentile, repeat, sized, timed } from '../measure.ts';

/** Long enough for any of the systems to finish opening, so that none is timed on that. */
const AT_REST_AFTER = 25;

/**
 * Opens a durable wait on 1 KB, awaits `rest`, decides it and resumes the waiter. Resolves to the time from decision to
 * resumption.
 */
export type Cycle = (name: string, rest: () => Promise<void>) => Promise<number>;

export interface CycleFigures {
  single: number;
  concurrent: number;
  resumeP99: number;
}

/** Prints the figures and exits, which also ends the system's connections. */
export async function runCycles(cycle: Cycle): Promise<never> {
  const run = crypto.randomUUID();
  const rate = async (label: string, total: number, inFlight: number): Promise<number> =>
    (total * 1000) /
    (await timed(() => repeat(total, inFlight, (n) => cycle(`${run}-${label}-${n}`, async () => {}))));

  await rate('warm', sized(500, 200), 16);
  const single = await rate('single', sized(500, 200), 1);
  const concurrent = await rate('concurrent', sized(2000, 1000), 64);
  const resumes: number[] = [];
  await repeat(sized(500, 100), 1, async (n) =>
    resumes.push(await cycle(`${run}-resume-${n}`, () => delay(AT_REST_AFTER))),
  );
  console.log(
    JSON.stringify({ single, concurrent, resumeP99: percentile(resumes, 0.99) } satisfies CycleFigures),
  );
  process.exit(0);
}
