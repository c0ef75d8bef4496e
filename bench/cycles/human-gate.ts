import type { ReviewView } from '../../dist/src/index.js';
import { KILOBYTE, storeArgument, timed } from '../measure.ts';
import { silentGate } from '../silent-gate.ts';
import { runCycles } from './run.ts';

const reviewers = new Map<string, (view: ReviewView) => void>();
const { gate, approve } = silentGate(storeArgument(), (view) => reviewers.get(view.title)?.(view));

await runCycles(async (title, rest) => {
  const presented = new Promise<ReviewView>((resolve) => reviewers.set(title, resolve));
  const waiting = gate.humanGate(KILOBYTE, 'all', 'somewhere', { title });
  const view = await presented;
  reviewers.delete(title);
  await rest();
  return timed(async () => {
    const [{ approved }] = await Promise.all([waiting, approve(view)]);
    if (!approved) throw new Error('The waiter was not approved.');
  });
});
