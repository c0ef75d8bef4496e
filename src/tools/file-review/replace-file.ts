import { randomUUID } from 'node:crypto';
import { access, chmod, constants, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InvalidRequestError, messageOf } from '../../gate/errors.ts';

/** Writes all of a file or none of it. A file that is there keeps its permissions, and a link stays a link. */
export async function replaceFile(path: string, bytes: string | Buffer): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const draft = join(dirname(target), `.human-gate-${randomUUID()}`);
  try {
    const existing = await stat(target).catch(() => undefined);
    if (existing) await access(target, constants.W_OK);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(draft, bytes, { flush: true, ...(existing && { mode: 0o600 }) });
    if (existing) await chmod(draft, existing.mode);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new InvalidRequestError(`Cannot write ${path}: ${messageOf(error)}.`, { cause: error });
  }
}
