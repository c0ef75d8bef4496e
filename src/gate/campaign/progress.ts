import type { Desk } from '../channel.ts';
import { hashJson } from '../content/json.ts';
import { readRecord, writeRecord } from '../records.ts';
import { personKey } from '../review/person.ts';
import { campaignKey } from './campaign.ts';
import type { ReviewerScope } from './waiting-for.ts';

const KEPT_FOR = 12 * 3_600_000;
/** More than a list holds, so that one which is sent twice counts once. */
const MAX_IDS = 250;

/** How far one person has come in one campaign. */
export interface Progress {
  /** How many drafts they have decided. */
  answered: number;
  /** The ids of the latest of those. */
  latest: string[];
  /** The ids of the drafts that they set aside under an earlier release. */
  unticked: string[];
  /** How many drafts waited for them at their last step. */
  left: number;
}

/** `answered` holds the latest ids, and `earlier` counts those before them. */
type StoredProgress = Partial<{ answered: string[]; earlier: number; unticked: string[]; left: number }>;

/** Reads this person's progress, after adding `update` to it. */
export async function trackProgress(
  desk: Desk,
  { person, campaign }: ReviewerScope,
  update?: Pick<StoredProgress, 'answered' | 'left'>,
): Promise<Progress> {
  const key = `walk:${hashJson([personKey(person), campaign ? campaignKey(campaign) : null]).slice(0, 32)}`;
  const known = (await readRecord<StoredProgress>(desk.records, key)) ?? {};
  const ids = [...new Set([...(known.answered ?? []), ...(update?.answered ?? [])])];
  const answered = (known.earlier ?? 0) + ids.length;
  const latest = ids.slice(-MAX_IDS);
  const rest = { unticked: known.unticked ?? [], left: update?.left ?? known.left ?? 1 };
  const stored: StoredProgress = { ...rest, answered: latest, earlier: answered - latest.length };
  if (update) await writeRecord(desk.records, key, stored, KEPT_FOR);
  return { ...rest, answered, latest };
}
