import { Redis } from 'ioredis';
import type { ReviewView } from '../../dist/src/index.js';
import { KILOBYTE, median, repeat, sized, storeArgument, timed } from '../measure.ts';
import { silentGate } from '../silent-gate.ts';

export interface ScaleFigures {
  pending: { few: number; many: number };
  /** The median time with many pending over that with few. */
  growth: { open: number; decide: number; list: number };
  bytesPerReview: number | undefined;
}

const FEW = sized(10_000, 1000);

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
  await repeat(sized(1000, 100), 1, async (n) => {
    const { view, took } = await open(`sample ${n}`);
    const list = await timed(() => gate.list({ status: 'pending' }));
    samples.push({ open: took, list, decide: await timed(() => approve(view)) });
  });
  const of = (name: keyof ScaleFigures['growth']): number => median(samples.map((sample) => sample[name]));
  return { open: of('open'), decide: of('decide'), list: of('list') };
}

const empty = await usedMemory();
const [small, large] = [await timesAt(FEW), await timesAt(10 * FEW)];
const growth = {
  open: large.open / small.open,
  decide: large.decide / small.decide,
  list: large.list / small.list,
};
// The decided samples are counted too, which errs on the high side.
const bytesPerReview = redis && ((await usedMemory()) - empty) / pending;
console.log(
  JSON.stringify({ pending: { few: FEW, many: pending }, growth, bytesPerReview } satisfies ScaleFigures),
);
process.exit(0);
