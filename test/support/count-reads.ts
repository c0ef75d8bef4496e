import { expect } from 'vitest';
import type { Desk } from '../../src/index.ts';

/** How many stored reviews this process parses while `act` runs, from either store. */
export async function countReads(act: () => Promise<unknown>): Promise<number> {
  const { parse } = JSON;
  let reads = 0;
  JSON.parse = (text, reviver) => {
    const value = parse(text, reviver);
    if (value?.audit?.head && value.deliveries) reads++;
    return value;
  };
  await act().finally(() => (JSON.parse = parse));
  return reads;
}

/** Resolves once every campaign draft on this channel is delivered, so that no delivery's reads are counted. */
export async function allDelivered(desk: Desk, channel: string) {
  const undelivered = async () =>
    (await desk.waitingGroups(channel)).filter(({ views }) => views[0]!.receipt === undefined).length;
  await expect.poll(undelivered).toBe(0);
}
