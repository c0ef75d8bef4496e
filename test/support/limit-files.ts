import { spawnSync } from 'node:child_process';
import { findCommand } from './programs.ts';

/** Only Linux can change the limits of a running process. */
export const canLimitFiles = findCommand('prlimit') !== undefined;

/** Lets no file of this process grow past `bytes`, which is how a full disk looks to it. False if it has ended. */
export function limitFiles(pid: number, bytes: number | 'unlimited') {
  return spawnSync('prlimit', ['--pid', `${pid}`, `--fsize=${bytes}:`]).status === 0;
}
