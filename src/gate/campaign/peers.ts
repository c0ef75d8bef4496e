import type { Desk } from '../channel.ts';
import { readRecord, ttlAfter, writeRecord } from '../records.ts';
import type { ReviewView } from '../review/view.ts';
import { campaignKey, type Campaign } from './campaign.ts';
import type { Replacement } from './replacements.ts';
import { deliveryFinder, type ReviewerScope } from './waiting-for.ts';

/** Bounds the cost of a press in a campaign whose name is used again and again. */
const MAX_PEERS = 1000;
const MAX_FIXES = 20;

/** What a draft is compared with. It holds only what this person can see. */
export interface Peers {
  /** The campaign's drafts in any status, newest first. */
  drafts: ReviewView[];
  /** What each fix-once has replaced in them, oldest first. */
  fixes: Replacement[][];
}

interface StoredFix {
  replacements: Replacement[];
  /** The ids of the drafts that it changed. */
  changed: string[];
}

const fixesKey = (campaign: Campaign): string => `fixes:${campaignKey(campaign)}`;

/** Whether a draft has been sent, or still may be. */
export const mayBeSent = ({ status }: ReviewView): boolean => status === 'pending' || status === 'approved';

export async function loadPeers(desk: Desk, scope: ReviewerScope): Promise<Peers> {
  const { person, campaign } = scope;
  if (!campaign) return { drafts: [], fixes: [] };
  const { items } = await desk.list({ channel: person.channel, campaign, limit: MAX_PEERS });
  const found = await Promise.all(items.map(deliveryFinder(desk, scope, () => true)));
  const drafts = found.filter((view) => view !== undefined);
  // An outsider's view names no editor of an earlier stage, and must not learn of that stage's fixes either.
  const edited = new Set(drafts.flatMap(({ id, editors }) => (editors.length > 0 ? id : [])));
  const stored = (await readRecord<StoredFix[]>(desk.records, fixesKey(campaign))) ?? [];
  const known = stored.filter(({ changed }) => changed.some((id) => edited.has(id)));
  return { drafts, fixes: known.map(({ replacements }) => replacements) };
}

export async function recordFix(
  desk: Desk,
  campaign: Campaign,
  replacements: Replacement[],
  changed: ReviewView[],
): Promise<void> {
  const [first] = changed;
  if (!first) return;
  const earlier = (await readRecord<StoredFix[]>(desk.records, fixesKey(campaign))) ?? [];
  const fixes = [...earlier, { replacements, changed: changed.map(({ id }) => id) }].slice(-MAX_FIXES);
  await writeRecord(desk.records, fixesKey(campaign), fixes, ttlAfter(first.deadline));
}
