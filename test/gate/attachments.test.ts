import { expect, test } from 'vitest';
import { formatSize } from '../../src/gate/content/attachments.ts';

test('a size is told in bytes, KB or MB', () => {
  expect([0, 1023, 1024, 20_000, 2_621_440].map(formatSize)).toEqual([
    '0 bytes',
    '1023 bytes',
    '1 KB',
    '20 KB',
    '2.5 MB',
  ]);
});
