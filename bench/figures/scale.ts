import { Redis } from 'ioredis';
import type { ReviewView } from '../../dist/src/index.js';
import { KILOBYTE, median, repeat, storeArgument, timed } from '../measure.ts';
import { silentGate } from '../silent-gate.ts';

export interface ScaleFigures {
  /** The median time at 100,000 pending over that at 10,000. */
  growth: { open: number; decide: number; list: number };
  bytesPerReview: number | undefined;
}

const store = storeArgument();
const redis = store.startsWith('redis') ? new Redis(store) : undefined;
const usedMemory = async (): Promise<number> =>
  Number(/used_memory:(\d+)/.exec((await redis?.info('memory')) ?? '')?.[1]);
const reviewers = new Map<string, (view: ReviewView) => void>();
const { gate, approve } = silentGate(store, (view) => reviewers.get(view.title)?.(view));
let pending = 0;

async function open(title: string): Promise<{ view: ReviewView; took: number }> {
  const presented = new Promise<ReviewView>((resolve) => reviewers.set(title, resolve));
  const took = await timed(() => gate.open(KILOBYTE, 'all', 'somewhere', { title }));
  const view = await presented;
  reviewers.delete(title);
  return { view, took };
}

async function timesAt(size: number): Promise<ScaleFigures['growth']> {
  await repeat(size - pending, 64, (n) => open(`${pending + n}`));
  pending = size;
  const samples: ScaleFigures['growth'][] = [];
  await repeat(1000, 1, async (n) => {
    const { view, took } = await open(`sample ${n}`);
    const list = await timed(() => gate.list({ status: 'pending' }));
    samples.push({ open: took, list, decide: await timed(() => approve(view)) });
  });
  const of = (name: keyof ScaleFigures['growth']): number => median(samples.map((sample) => sample[name]));
  return { open: of('open'), decide: of('decide'), list: of('list') };
}

const empty = await usedMemory();
const [small, large] = [await timesAt(10_000), await timesAt(100_000)];
const growth = {
  open: large.open / small.open,
  decide: large.decide / small.decide,
  list: large.list / small.list,
};
// The 2,000 decided samples are counted too, which errs on the high side.
const bytesPerReview = redis && ((await usedMemory()) - empty) / pending;
console.log(JSON.stringify({ growth, bytesPerReview } satisfies ScaleFigures));
process.exit(0);
