import { LRUCache } from 'lru-cache';
import { DeliveryFault } from '../../gate/errors.ts';
import type { Person } from '../../gate/review/person.ts';
import { cached } from './cache.ts';

const MINUTE = 60_000;
/** A list's members are kept this long, so that one too big for a minute's calls completes over retries. */
export const LISTED_TTL = 15 * MINUTE;
/** Of the 100 `users.info` calls that Slack allows a minute. The rest are for clicks, even with a second process. */
const CALLS_A_MINUTE = 40;
const KEPT = 20_000;

/** `undefined` for an id that is nobody's, or a deactivated account's. */
type Profile = Person | undefined;

interface Sources {
  one(id: string): Promise<Profile>;
  /** As much of the member list as is worth reading. */
  directory(): AsyncIterable<[id: string, profile: Profile]>;
}

/**
 * Looks up approvers and members without using up the rate limit that a click needs. Past its share of `one`, it reads
 * `directory`, then makes do with an old profile, and failing that throws a `DeliveryFault` with `retryAfter`.
 * @param speed 1 for Slack's own limits.
 */
export function createProfiles(sources: Sources, speed: number): (ids: string[]) => Promise<Profile[]> {
  const known = new LRUCache<string, { profile: Profile; at: number }>({ max: KEPT });
  let calledAt: number[] = [];

  const readDirectory = cached(LISTED_TTL, async () => {
    for await (const [id, profile] of sources.directory()) known.set(id, { profile, at: Date.now() });
  });

  const refresh = cached(MINUTE, async (id) => {
    calledAt = calledAt.filter((at) => at > Date.now() - MINUTE / speed);
    if (calledAt.length < CALLS_A_MINUTE) {
      calledAt.push(Date.now());
      const profile = await sources.one(id);
      known.set(id, { profile, at: Date.now() });
      return profile;
    }
    await readDirectory('');
    const kept = known.get(id);
    if (kept) return kept.profile;
    const retryAfter = Math.ceil(Math.max((calledAt.at(-1) ?? 0) + MINUTE / speed - Date.now(), 1));
    throw new DeliveryFault('Its approvers are still being looked up in Slack.', { retryAfter });
  });

  return async (ids) => {
    if (ids.length === 1) return Promise.all(ids.map(refresh));
    // Those never seen go first, since an old profile can stand in for the others.
    await Promise.all(ids.filter((id) => !known.has(id)).map(refresh));
    return Promise.all(
      ids.map(async (id) => {
        const kept = known.get(id);
        return kept && kept.at > Date.now() - LISTED_TTL ? kept.profile : refresh(id);
      }),
    );
  };
}
