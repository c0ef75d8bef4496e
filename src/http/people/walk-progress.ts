import { campaignKey } from '../../gate/campaign/campaign.ts';
import type { Scope } from '../../gate/campaign/waiting-for.ts';
import type { Desk } from '../../gate/channel.ts';
import { hashJson } from '../../gate/json.ts';
import { personKey } from '../../gate/review/person.ts';
import type { Progress } from '../../pages/campaign/walk.ts';

/** One sitting. It only draws the progress bar, so losing it costs nothing. */
const KEPT_FOR = 4 * 3_600_000;

/** Notes what this person has answered or how much is left, and gives the progress so far. */
export async function noteProgress(
  desk: Desk,
  { person, campaign }: Scope,
  news?: { answered?: string[]; left?: number },
): Promise<Progress> {
  const key = `walk:${hashJson([personKey(person), campaign ? campaignKey(campaign) : null]).slice(0, 32)}`;
  const known = JSON.parse((await desk.records.get(key)) ?? '{"answered":[],"left":1}') as Required<
    NonNullable<typeof news>
  >;
  const answered = [...new Set([...known.answered, ...(news?.answered ?? [])])];
  const left = news?.left ?? known.left;
  if (news) await desk.records.put(key, JSON.stringify({ answered, left }), { ttl: KEPT_FOR });
  return { answered: answered.length, left };
}
