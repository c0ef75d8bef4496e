import { expect, test } from 'vitest';
import { planOf } from '../../chaos/cast/plan.ts';
import { BUGS, withBug, type Bug } from '../../chaos/rig/build.ts';
import { runChaos } from '../../chaos/run.ts';
import { createTally } from '../../chaos/tally.ts';
import { lacks } from '../support/programs.ts';

const SHORT = { seed: 1, reviews: 60, inFlight: 60, gates: 2, freeze: false };
/** A busy machine makes a run longer, because it goes on until all that it expects has happened. */
const LIMIT = { timeout: 600_000, concurrent: true };

test('every promise holds under faults on the embedded store', LIMIT, async ({ expect, signal }) => {
  const report = await runChaos({ ...SHORT, store: 'embedded', slack: 'http', signal });
  expect(report).toMatchObject({ violations: [], missing: [], evidence: [], passed: true });
});

test.skipIf(lacks('redis'))(
  'every promise holds under faults on Redis',
  LIMIT,
  async ({ expect, signal }) => {
    const report = await runChaos({ ...SHORT, store: 'redis', slack: 'socket', signal });
    expect(report).toMatchObject({ violations: [], missing: [], evidence: [], passed: true });
  },
);

test('a seed decides the plans', () => {
  expect(planOf(7, 3)).toEqual(planOf(7, 3));
  expect(planOf(7, 3)).not.toEqual(planOf(8, 3));
});

test('an outcome or a fault that never happened is missing', () => {
  const tally = createTally();
  tally.add('faults', 'gate killed', 0);
  tally.add('outcomes', 'rejected');
  expect(tally.missing()).toEqual(expect.arrayContaining(['gate killed', 'approved']));
  expect(tally.missing()).not.toContain('rejected');
});

test.each(Object.keys(BUGS) as Bug[])('the bug %s can still be planted', (bug) => {
  expect(withBug(bug).code).not.toBe('');
});
