import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** From Node 22 on, the many processes of a run compile each module once between them. Node 20 ignores this. */
export default function shareCompiledCode() {
  const folder = mkdtempSync(join(tmpdir(), 'human-gate-compiled-'));
  process.env.NODE_COMPILE_CACHE = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
