import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';

const nonBlank = (what: string): z.ZodString =>
  z.string(`give ${what}`).regex(/[\p{L}\p{N}]/u, `give ${what}`);

export const OverrideRow = z.object({
  task_id: z.string(),
  finding_code: z.string(),
  reason: nonBlank('a reason'),
  user_id: nonBlank('a user'),
  head_commit: z.string().regex(/^[0-9a-f]{7,64}$/, 'expected a commit id'),
  ts: z.number().min(1).max(1e11, 'expected epoch seconds'),
  /** SSH rows also sign the digests of the files and of the contract that the signer had. */
  tree: z.string().optional(),
  contract: z.string().optional(),
  signature: nonBlank('a signature'),
});
export type OverrideRow = z.infer<typeof OverrideRow>;

/** The bytes that are signed: JSON as Python writes it with sorted keys and no spaces. */
export function signedMessage(row: Omit<OverrideRow, 'signature'>): string {
  const { contract, finding_code, head_commit, reason, task_id, tree, ts, user_id } = row;
  const fields = Object.entries({ contract, finding_code, head_commit, reason, task_id, tree, ts, user_id })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `"${key}":${JSON.stringify(value)}${Number.isInteger(value) ? '.0' : ''}`);
  return `{${fields.join(',')}}`.replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export const isHmac = (row: OverrideRow): boolean => /^[0-9a-f]{32}$/.test(row.signature);

export function hasValidHmac(row: OverrideRow, secret: string): boolean {
  const expected = createHmac('sha256', secret).update(signedMessage(row)).digest().subarray(0, 16);
  return timingSafeEqual(expected, Buffer.from(row.signature, 'hex'));
}
