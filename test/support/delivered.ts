import { expect } from 'vitest';
import type { Desk } from '../../src/index.ts';

/** A message is out a moment before its delivery is on record. Until then lists leave it out, and it cannot time out. */
export async function waitUntilDelivered(desk: Desk, ...ids: string[]) {
  for (const id of ids)
    await expect.poll(async () => (await desk.history(id)).map(({ type }) => type)).toContain('delivered');
}
