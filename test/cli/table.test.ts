import { expect, test } from 'vitest';
import { table } from '../../src/cli/table.ts';

test('columns line up by the cells that a terminal draws, not by string length', () => {
  const names = ['abcd', '日本', 'ＡＢ', 'ｶﾀｶﾅ', '👩‍👩‍👧', 'e\u0301'];
  expect(table(names.map((name) => [name, 'x']))).toEqual([
    'abcd  x',
    '日本  x',
    'ＡＢ  x',
    'ｶﾀｶﾅ  x',
    '👩‍👩‍👧    x',
    'e\u0301     x',
  ]);
});

test('a line break in a cell cannot start another row', () => {
  expect(table([['a\nb', 'c\td']])).toEqual(['a b  c d']);
});
