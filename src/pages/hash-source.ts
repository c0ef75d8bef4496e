import { createHash } from 'node:crypto';

/** What a content security policy lists to allow exactly this inline script or style. */
export function hashSource(code: string): string {
  return `'sha256-${createHash('sha256').update(code).digest('base64')}'`;
}
