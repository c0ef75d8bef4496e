import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import type { CommandLine } from '../checks/command-line.ts';
import type { Project } from './project.ts';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Launch extends Pick<Project, 'env' | 'tell'> {
  cwd: string;
  stdin: 'inherit' | 'ignore';
  /** Where the command's own output goes. */
  stdout: 'stdout' | 'stderr';
}

interface Ending {
  exit_code: number;
  /** This process was told to stop while the command ran. */
  interrupted: boolean;
}

/** Every ending has an exit code, as in a shell: 127 for no such program, and 128 plus a signal's number. */
export async function runCommand(
  command: CommandLine,
  { cwd, env, stdin, stdout, tell }: Launch,
): Promise<Ending> {
  const shell = typeof command === 'string';
  const [program, ...args] = shell ? [command] : command;
  const child = spawn(program, args, { cwd, env, shell, stdio: [stdin, stdout === 'stdout' ? 1 : 2, 2] });

  let stoppedBy: NodeJS.Signals | undefined;
  const stop = (signal: NodeJS.Signals): void => void child.kill((stoppedBy = signal));
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  const code = await new Promise<number>((resolve) => {
    child.once('error', ({ code, message }: NodeJS.ErrnoException) => {
      tell(`Cannot run ${program}: ${code === 'ENOENT' ? 'there is no such program' : message}.`);
      resolve(code === 'ENOENT' ? 127 : 126);
    });
    child.once('exit', (status, signal) => {
      // A test runner that is stopped half-way may still exit 0.
      const cause = stoppedBy ?? signal;
      resolve(cause ? 128 + constants.signals[cause] : (status ?? 1));
    });
  });
  for (const signal of STOP_SIGNALS) process.off(signal, stop);
  return { exit_code: code, interrupted: stoppedBy !== undefined };
}
