import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Linux keeps `/dev/shm` in memory, so SQLite and Redis run as they always do and never wait for a disk. */
export const SCRATCH_ROOT = existsSync('/dev/shm') ? '/dev/shm' : tmpdir();

/** An empty folder that is removed when the current test ends. */
export function scratchFolder(root = SCRATCH_ROOT) {
  const folder = realpathSync(mkdtempSync(join(root, 'human-gate-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** For a test that writes a program and runs it, which a container does not allow in `/dev/shm`. */
export const executableFolder = () => scratchFolder(tmpdir());
