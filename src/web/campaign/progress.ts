import { campaignKey } from '../../gate/campaign/campaign.ts';
import type { ReviewerScope } from '../../gate/campaign/waiting-for.ts';
import type { Desk } from '../../gate/channel.ts';
import { hashJson } from '../../gate/content/json.ts';
import { personKey } from '../../gate/review/person.ts';
import type { Progress } from './pages.ts';

const KEPT_FOR = 12 * 3_600_000;
const MOST_IDS = 10_000;

interface SavedProgress {
  answered: string[];
  /** Kept out of later lists, where they would be ticked again. */
  unticked: string[];
  left: number;
}

/** Adds the news to what is known of this person's sitting, and gives the progress so far. */
export async function noteProgress(
  desk: Desk,
  { person, campaign }: ReviewerScope,
  news?: Partial<SavedProgress>,
): Promise<Progress & Pick<SavedProgress, 'unticked'>> {
  const key = `walk:${hashJson([personKey(person), campaign ? campaignKey(campaign) : null]).slice(0, 32)}`;
  const known = JSON.parse((await desk.records.get(key)) ?? '{}') as Partial<SavedProgress>;
  const merged = (name: 'answered' | 'unticked'): string[] =>
    [...new Set([...(known[name] ?? []), ...(news?.[name] ?? [])])].slice(-MOST_IDS);
  const saved = {
    answered: merged('answered'),
    unticked: merged('unticked'),
    left: news?.left ?? known.left ?? 1,
  };
  if (news) await desk.records.put(key, JSON.stringify(saved), { ttl: KEPT_FOR });
  return { ...saved, answered: saved.answered.length };
}
