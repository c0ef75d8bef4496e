import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { InvalidRequestError } from '../../gate/errors.ts';

export interface FileOptions {
  file: string;
  sidecar?: string | undefined;
  stateDir?: string | undefined;
  maxRounds?: number | undefined;
}

export interface Paths {
  file: string;
  name: string;
  stateDir: string;
  /** The file as seen from the state folder, so that the two can be moved together. */
  key: string;
}

function real(path: string): string {
  const absolute = resolve(path);
  try {
    return realpathSync.native(absolute);
  } catch {
    return dirname(absolute) === absolute ? absolute : join(real(dirname(absolute)), basename(absolute));
  }
}

export function locate(options: FileOptions): Paths {
  if (options.file === '-')
    throw new InvalidRequestError('File review needs a file. For standard input, use ask.');
  const file = join(real(dirname(resolve(options.file))), basename(options.file));
  const stateDir = real(options.stateDir ?? join(dirname(file), '.human-gate'));
  if (statSync(stateDir, { throwIfNoEntry: false })?.isDirectory() === false) {
    throw new InvalidRequestError(`--state-dir must be a folder, and ${stateDir} is a file.`);
  }
  return { file, name: basename(file), stateDir, key: relative(stateDir, file).replaceAll('\\', '/') };
}

/** `plan.md` has `plan.review.md` and `plan.review.html` beside it. */
export function beside(file: string, extension: 'md' | 'html'): string {
  return join(dirname(file), `${parse(file).name}.review.${extension}`);
}

export function refuseSame(flag: string, path: string, other: string, role: string): void {
  if (real(path) === real(other))
    throw new InvalidRequestError(`${flag} names ${role}. Give it a path of its own.`);
}
