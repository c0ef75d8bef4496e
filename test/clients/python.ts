import { resolve } from 'node:path';
import { startProgram } from '../support/command.ts';
import { scratchFolder } from '../support/scratch.ts';

/** Runs a script with the client on its path and no installed packages. */
export const startPython = (script: string, env: Record<string, string>) =>
  startProgram('python3', ['-S', '-B', '-u', '-X', 'utf8', '-'], {
    cwd: scratchFolder(),
    env: { ...env, PYTHONPATH: resolve('clients/python') },
    input: script,
  });
