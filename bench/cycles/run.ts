import { percentile, repeat, timed } from '../measure.ts';

/** Opens a durable wait on 1 KB, decides it and resumes the waiter. Resolves to the time from decision to resumption. */
export type Cycle = (name: string) => Promise<number>;

export interface CycleFigures {
  single: number;
  concurrent: number;
  resumeP99: number;
}

/** Prints the figures and exits, which also ends the system's connections. */
export async function runCycles(cycle: Cycle): Promise<never> {
  const run = crypto.randomUUID();
  const rate = async (
    label: string,
    total: number,
    inFlight: number,
    resumes: number[] = [],
  ): Promise<number> =>
    (total * 1000) /
    (await timed(() =>
      repeat(total, inFlight, async (n) => resumes.push(await cycle(`${run}-${label}-${n}`))),
    ));

  await rate('warm', 500, 16);
  const resumes: number[] = [];
  const single = await rate('single', 500, 1, resumes);
  const concurrent = await rate('concurrent', 2000, 64);
  console.log(
    JSON.stringify({ single, concurrent, resumeP99: percentile(resumes, 0.99) } satisfies CycleFigures),
  );
  process.exit(0);
}
