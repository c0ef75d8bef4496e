import { expect, test } from 'vitest';
import { startProgram } from '../support/command.ts';

test('the demo answers a misspelt flag with its usage', async () => {
  const args = ['--import', 'tsx', 'examples/demo/main.ts', '--script'];

  const { code, stderr } = await startProgram(process.execPath, args, { cwd: process.cwd() }).exited;

  expect(code).toBe(1);
  expect(stderr).toMatch(/^Unknown option '--script'.*\n\nUsage: npm run demo/);
});
