import { expect, test } from 'vitest';
import { startProgram } from '../support/command.ts';

test("a guarded tool keeps its types, through the package's own declarations", async () => {
  const { exited } = startProgram('npx', ['tsc', '-p', 'test/agents/types'], { cwd: process.cwd() });
  expect(await exited).toMatchObject({ code: 0, stdout: '' });
});
