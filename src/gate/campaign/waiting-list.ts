import type { Desk } from '../channel.ts';
import type { ReviewView } from '../review/view.ts';
import { campaignKey, campaignOf } from './campaign.ts';
import { allOf, byFirstDue, countOf, readOpen, refsIn, soonestOf, type Group } from './groups.ts';

export interface WaitingList {
  /** Soonest deadline first. A campaign is one entry, with its `groups`, at the place of its first draft. */
  entries: { view: ReviewView; groups: Group[] }[];
  /** How many reviews wait, and how many of them come after the entries. */
  total: number;
  later: number;
}

/** Up to `limit` entries of a list, after the first `skip`. It reads only the reviews that it gives. */
export async function listWaiting(
  desk: Desk,
  groups: Group[],
  limit: number,
  skip = 0,
): Promise<WaitingList> {
  const singles: Group[] = [];
  const campaigns = new Map<string, [Group, ...Group[]]>();
  for (const group of groups.toSorted(byFirstDue)) {
    const campaign = campaignOf(group.first);
    if (!campaign) singles.push(group);
    else if (!campaigns.get(campaignKey(campaign))?.push(group))
      campaigns.set(campaignKey(campaign), [group]);
  }
  const byFirst = new Map([...campaigns.values()].map((own) => [own[0].first.id, own]));
  const firstsAlone = [...campaigns.values()].map(([soonest]) => ({ ...soonest, count: 1 }));
  const refs = await allOf(refsIn(desk, [...singles, ...firstsAlone]), skip + limit);

  const entries = await Promise.all(
    refs.slice(skip).map(async (ref) => {
      const own = byFirst.get(ref.id);
      const view = own ? await soonestOf(desk, own) : (await readOpen(desk, [ref]))[0];
      return view ? [{ view, groups: own ?? [] }] : [];
    }),
  );
  const total = countOf(groups);
  const covered = refs.reduce((sum, { id }) => sum + countOf(byFirst.get(id) ?? [{ count: 1 }]), 0);
  return {
    entries: entries.flat(),
    total,
    later: refs.length < skip + limit ? 0 : Math.max(total - covered, 0),
  };
}
