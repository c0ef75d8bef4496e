import type { Desk } from '../channel.ts';
import { hashJson } from '../content/json.ts';
import type { Status } from '../gate.ts';
import { TALLIES } from '../review/action.ts';
import type { ReviewView } from '../review/view.ts';
import { counted } from '../text/format.ts';

/** Two API keys that use one name have two campaigns. */
export interface Campaign {
  name: string;
  owner: string | undefined;
}

export function campaignOf({
  campaign,
  owner,
}: Pick<ReviewView, 'campaign' | 'owner'>): Campaign | undefined {
  return campaign === undefined ? undefined : { name: campaign, owner };
}

/** Safe in the name of a record or a lease. */
export function campaignKey({ name, owner }: Campaign): string {
  return hashJson([owner ?? null, name]).slice(0, 32);
}

const COUNTED = {
  pending: 'waiting',
  approved: 'approved',
  'changes-requested': 'sent back',
  rejected: 'rejected',
  escalated: 'escalated',
  'reviewer-timeout': 'expired',
  'channel-unreachable': 'not delivered',
  withdrawn: 'withdrawn',
} satisfies Partial<Record<Status, string>>;
type Counted = keyof typeof COUNTED;
const STATUSES = Object.keys(COUNTED) as Counted[];

/** `total` leaves out drafts that needed no review, and those that a newer draft replaced. */
export type Counts = Record<Counted | 'total', number>;

/** Reads only the indexes. */
export async function countCampaign(desk: Desk, { name, owner }: Campaign): Promise<Counts> {
  const counts = await Promise.all(STATUSES.map((status) => desk.count({ campaign: name, owner, status })));
  const total = counts.reduce((sum, count) => sum + count, 0);
  return { ...Object.fromEntries(STATUSES.map((status, index) => [status, counts[index]])), total } as Counts;
}

/** What became of the approved drafts, such as "46 sent, 2 failed". Empty until one has a result. */
export async function describeActions(desk: Desk, { name, owner }: Campaign): Promise<string> {
  const counts = await Promise.all(TALLIES.map((action) => desk.count({ campaign: name, owner, action })));
  return TALLIES.flatMap((tally, index) => (counts[index] ? `${counts[index]} ${tally}` : [])).join(', ');
}

/** Such as "200 drafts: 150 waiting, 48 approved, 2 rejected". */
export function describeCounts(counts: Counts): string {
  const parts = STATUSES.flatMap((status) =>
    counts[status] > 0 ? `${counts[status]} ${COUNTED[status]}` : [],
  );
  return `${counted(counts.total, 'draft')}${parts.length > 0 ? ': ' : ''}${parts.join(', ')}`;
}
