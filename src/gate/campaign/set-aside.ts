import type { Desk } from '../channel.ts';
import { sha256 } from '../content/json.ts';
import { ttlAfter } from '../records.ts';
import { personKey, type Person } from '../review/person.ts';
import { trackProgress } from './progress.ts';
import { waitingAmong, type ReviewerScope } from './waiting-for.ts';

/** The ids of drafts that a person has unticked, or ticked again. */
export interface AsideChange {
  aside?: readonly string[];
  back?: readonly string[];
  /** The token of a list that reports all its ticks at once. It puts back only what was set aside on that list. */
  list?: string | undefined;
}

/** Stored rather than deleted, so that it overrides what an earlier release set aside. */
const BACK = 'back';

// One record for each draft, so that two quick changes cannot overwrite each other.
const keyOf = (person: Person, id: string): string => `aside:${sha256(personKey(person)).slice(0, 32)}:${id}`;

/** Keeps drafts off this person's lists for as long as they wait, or puts them back. */
export async function setAside(
  desk: Desk,
  scope: ReviewerScope,
  { aside = [], back = [], list = '' }: AsideChange,
): Promise<void> {
  for (const { id, deadline } of await waitingAmong(desk, scope, [...new Set([...aside, ...back])])) {
    const key = keyOf(scope.person, id);
    const put = (value: string): Promise<boolean> =>
      desk.records.put(key, value, { ttl: ttlAfter(deadline) });
    if (aside.includes(id)) await put(`aside:${list}`);
    else if (back.includes(id) && (list === '' || (await desk.records.get(key)) === `aside:${list}`))
      await put(BACK);
  }
}

/** Gives a function that tells whether this person has set a draft aside. */
export async function asideChecker(
  desk: Desk,
  scope: ReviewerScope,
): Promise<(id: string) => Promise<boolean>> {
  const { unticked } = await trackProgress(desk, scope);
  return async (id) => {
    const choice = await desk.records.get(keyOf(scope.person, id));
    return choice ? choice !== BACK : unticked.includes(id);
  };
}

export const isSetAside = async (desk: Desk, scope: ReviewerScope, id: string): Promise<boolean> =>
  (await asideChecker(desk, scope))(id);
