import { expect, test } from 'vitest';
import { compileGlob } from '../../../src/tools/verify/checks/glob.ts';

test('many stars do not stall it', () => {
  expect(compileGlob(`${'*a'.repeat(50)}b`)('a'.repeat(4000))).toBe(false);
});
