import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRanking } from '../../../src/gate/campaign/ranking.ts';

test('the ranking is what counting every text would give', () => {
  const texts = fc.array(fc.nat(25).map(String), { maxLength: 120, size: 'max' });
  fc.assert(
    fc.property(texts, (added) => {
      const ranking = createRanking();
      for (const text of added) ranking.add(text);
      const counted = [...new Set(added)].map((text) => ({
        text,
        count: added.filter((one) => one === text).length,
      }));
      expect(ranking.top()).toEqual(counted.toSorted((a, b) => b.count - a.count).slice(0, 10));
    }),
    { seed: 1 },
  );
});
