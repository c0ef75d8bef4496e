import type { Desk } from '../channel.ts';
import { hashJson } from '../content/json.ts';
import { readRecord, writeRecord } from '../records.ts';
import { personKey } from '../review/person.ts';
import { campaignKey } from './campaign.ts';
import type { ReviewerScope } from './waiting-for.ts';

const KEPT_FOR = 12 * 3_600_000;
const MAX_IDS = 10_000;

/** How far one person has come in one campaign. */
export interface Progress {
  /** The ids of the drafts that they have decided. */
  answered: string[];
  /** The ids of the drafts that they set aside under an earlier release. */
  unticked: string[];
  /** How many drafts waited for them at their last step. */
  left: number;
}

/** Reads this person's progress, after adding `update` to it. */
export async function trackProgress(
  desk: Desk,
  { person, campaign }: ReviewerScope,
  update?: Partial<Omit<Progress, 'unticked'>>,
): Promise<Progress> {
  const key = `walk:${hashJson([personKey(person), campaign ? campaignKey(campaign) : null]).slice(0, 32)}`;
  const known = (await readRecord<Partial<Progress>>(desk.records, key)) ?? {};
  const answered = [...new Set([...(known.answered ?? []), ...(update?.answered ?? [])])].slice(-MAX_IDS);
  const left = update?.left ?? known.left ?? 1;
  const progress = { answered, unticked: known.unticked ?? [], left };
  if (update) await writeRecord(desk.records, key, progress, KEPT_FOR);
  return progress;
}
