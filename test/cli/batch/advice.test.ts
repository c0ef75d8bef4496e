import { expect, test } from 'vitest';
import { endingAdvice } from '../../../src/cli/batch/advice.ts';

test('drafts that were never opened are not called waiting', () => {
  expect(endingAdvice({ summary: '', waiting: 8, unopened: 292, unanswered: 0 })).toEqual([
    '8 waiting, 292 not opened by this run. Run the same command again to carry on.',
  ]);
});
