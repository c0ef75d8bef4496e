import { expect, onTestFinished, test, vi } from 'vitest';
import { openRuntime } from '../../src/app/runtime.ts';
import { repairAfterLostLock } from '../../src/gate/delivery/lost-lock.ts';
import { LOCK_DURATION } from '../../src/gate/store.ts';
import { StoreUnavailableError } from '../../src/index.ts';
import { deskChannel } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';

/** A step that takes `duration`, during which the review is withdrawn and the store goes down for `outages` reads. */
async function runStep({ duration = LOCK_DURATION, withdrawn = true, outages = 0, ends = 'throwing' }) {
  const config = { channels: [deskChannel().channel], dataDir: scratchFolder() };
  const runtime = await openRuntime({ config });
  onTestFinished(() => runtime.close());
  const { store } = runtime.core;
  const reviews = runtime.reviewsFor({});
  const { id } = await reviews.open({ content: 'Draft', level: 'all', channel: 'desk:a', options: {} });
  const before = (await store.read(id))!;
  if (withdrawn) await reviews.withdraw(id);

  let now = Date.now();
  const read = vi.fn(async () => {
    if (outages-- > 0) throw new StoreUnavailableError('Down.');
    return store.read(id);
  });
  const core = { ...runtime.core, store: { ...store, read }, now: () => now };
  const result = await repairAfterLostLock(core, before, 0, async () => {
    now += duration;
    if (ends === 'throwing') throw new Error('The step failed.');
    return ends === 'retrying' ? 123 : before;
  }).catch((error) => error.message);
  return { result, reads: read.mock.calls.length, marked: !!(await store.read(id))!.deliveries[0]!.stray };
}

test.each([
  [{}, { marked: true, result: 'The step failed.' }],
  [{ ends: 'retrying' }, { marked: true, result: 123 }],
  [{ ends: 'well' }, { marked: false, result: { status: 'pending' } }],
  [{ duration: LOCK_DURATION - 1 }, { marked: false, result: 'The step failed.' }],
  [{ withdrawn: false }, { marked: false, result: 'The step failed.' }],
])(
  'only a step that fails after its lock and its stage have ended is marked for recovery: %o',
  async (step, seen) => {
    expect(await runStep(step)).toMatchObject(seen);
  },
);

test('the mark is retried while the store is down, five times in all', async () => {
  expect(await Promise.all([runStep({ outages: 4 }), runStep({ outages: 5 })])).toEqual([
    { marked: true, reads: 5, result: 'The step failed.' },
    { marked: false, reads: 5, result: 'Down.' },
  ]);
});
