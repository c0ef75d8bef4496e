import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { compileGlob } from '../../../src/tools/verify/checks/glob.ts';
import { lacks } from '../../support/programs.ts';
import fc from 'fast-check';

test.skipIf(lacks('python'))("matches what Python's fnmatch matches", () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 5 });
  const glob = text('a', 'b', '/', '*', '*', '?', '[', ']', '!', '.', '[a-b]', '[!a]', '[]]', '😀');
  const cases = fc.sample(fc.tuple(glob, text('a', 'b', '/', '[', ']', '!', '\n', '😀')), {
    seed: 7,
    numRuns: 10_000,
  });
  const script =
    'import sys, json, fnmatch; print(json.dumps([fnmatch.fnmatchcase(p, g) for g, p in json.load(sys.stdin.buffer)]))';
  const expected = JSON.parse(
    execFileSync('python3', ['-c', script], { input: JSON.stringify(cases), encoding: 'utf8' }),
  );

  expect(expected.filter(Boolean).length).toBeGreaterThan(300);
  expect(cases.filter(([pattern, path], index) => compileGlob(pattern)(path) !== expected[index])).toEqual(
    [],
  );
});
