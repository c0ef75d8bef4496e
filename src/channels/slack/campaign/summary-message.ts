import { randomUUID } from 'node:crypto';
import {
  campaignKey,
  countCampaign,
  describeActions,
  type Campaign,
} from '../../../gate/campaign/campaign.ts';
import { allOf, byFirstDue, refsIn } from '../../../gate/campaign/groups.ts';
import { deliveryFinder } from '../../../gate/campaign/waiting-for.ts';
import { sha256 } from '../../../gate/content/json.ts';
import { parseRecord, readRecord, RECORD_TTL, writeRecord } from '../../../gate/records.ts';
import type { DeliveryRef } from '../../../gate/review/view.ts';
import { campaignTitle } from '../../../present/campaign.ts';
import { ignoreCodes } from '../faults.ts';
import { findPosted, messageArguments, postOnce } from '../post-once.ts';
import type { Thread } from '../threads.ts';
import type { Workspace } from '../workspace.ts';
import { retryLater, withLock, withSharedLock } from './locks.ts';
import { clearNotified, markNotified } from './notify.ts';
import { summaryCard, type CampaignStatus } from './summary-card.ts';
import { isInConversations } from './visibility.ts';

/** All campaigns together take under half of the 50 updates a minute that Slack allows. The rest is for single cards. */
const REDRAW_EVERY = 2500;
const QUICKEST_REDRAW = 100;
/** How long after Slack last accepted the message it is assumed to still exist. */
const TRUSTED_FOR = 10_000;
const REDRAW_CLAIM_TTL = 60_000;
/** Fast reviewers empty the queue for moments. Once it has been empty this long, new drafts notify them again. */
const GONE_AFTER = 60_000;

/** A campaign in one conversation. */
export interface CampaignLocation {
  campaign: Campaign;
  channel: string;
}

interface SummaryMessage {
  ts: string;
  /** Whether the message has its buttons. */
  open: boolean;
  /** When the message lost its buttons. */
  emptySince?: number | undefined;
  outside?: boolean;
  digest: string;
  confirmedAt: number;
  /** Up to two of the drafts that it counts as waiting whose delivery was not yet on record. */
  arriving: string[];
  /** A draft opened or ended while the list was read, so it may be counted and not listed. */
  countsMoved?: boolean;
}

export const locationKey = ({ campaign, channel }: CampaignLocation): string =>
  `slack:campaign:${campaignKey(campaign)}:${channel}`;
const threadKey = ({ channel, thread }: Thread): string => `slack:campaign-thread:${channel}:${thread}`;

export async function isCampaignThread({ desk }: Workspace, thread: Thread): Promise<boolean> {
  return (await desk.records.get(threadKey(thread))) !== undefined;
}

const readSummary = ({ desk }: Workspace, at: CampaignLocation): Promise<SummaryMessage | undefined> =>
  readRecord(desk.records, locationKey(at));

export async function summaryThread(workspace: Workspace, at: CampaignLocation): Promise<Thread | undefined> {
  const summary = await readSummary(workspace, at);
  return summary && { channel: at.channel, thread: summary.ts };
}

/** The thread of a campaign's message in each conversation that has one. */
export async function summaryThreads({ desk }: Workspace, campaign: Campaign): Promise<Thread[]> {
  const prefix = locationKey({ campaign, channel: '' });
  return (await desk.records.list(prefix)).flatMap(({ key, value }) => {
    const channel = key.slice(prefix.length);
    return channel.includes(':') ? [] : { channel, thread: parseRecord<SummaryMessage>(key, value).ts };
  });
}

async function statusOf(workspace: Workspace, location: CampaignLocation): Promise<CampaignStatus> {
  const { campaign, channel } = location;
  const { desk } = workspace;
  const find = deliveryFinder({ sees: isInConversations(workspace, [channel]) });
  const found = await Promise.all(
    (await desk.waitingGroups('slack', campaign)).map(async ({ name, count, views }) => {
      const first = await find(views);
      return first ? [{ name, count, first }] : [];
    }),
  );
  const groups = found.flat().toSorted(byFirstDue);
  const counts = await countCampaign(desk, campaign);
  const actions = counts.approved > 0 ? await describeActions(desk, campaign) : '';
  return { counts, actions, groups, waiting: groups.map(({ first }) => first) };
}

function redrawInterval({ settings }: Workspace): number {
  return Math.ceil(Math.max(QUICKEST_REDRAW, REDRAW_EVERY / settings.postsPerSecond));
}

async function takeTurn(workspace: Workspace): Promise<void> {
  const interval = redrawInterval(workspace);
  if (!(await workspace.desk.lease('slack:campaign-turn', randomUUID(), interval)))
    throw retryLater(interval / 2);
}

/** Brings the message up to date. One that is missing or was deleted is posted, if anything waits. */
async function draw(workspace: Workspace, location: CampaignLocation): Promise<SummaryMessage | undefined> {
  const known = await readSummary(workspace, location);
  const { desk, web } = workspace;
  const { campaign, channel } = location;
  const { pending } = await countCampaign(desk, campaign);
  const status = await statusOf(workspace, location);
  // Stored, as the message is still drawn when no draft waits to tell.
  const outside = known?.outside || status.waiting.some((view) => view.outside);
  const queue = { store: await desk.storeId(), campaign, channel };
  const card = summaryCard(campaignTitle(campaign.name, outside), status, queue);
  const open = status.waiting.length > 0;
  const emptySince = open ? undefined : (known?.emptySince ?? Date.now());
  const digest = sha256(JSON.stringify(card));
  const undelivered = status.groups.filter(({ first }) => first.receipt === undefined);
  const arriving = (await allOf(refsIn(desk, undelivered), 2)).map(({ id }) => id);
  // A review ends a moment after its delivery has failed, so the counts may not show that yet.
  const left = (known?.arriving ?? []).filter((id) => !arriving.includes(id));
  const leftViews = await Promise.all(left.map((id) => desk.view({ id, delivery: 0 })));
  const countsMoved = status.counts.pending !== pending || leftViews.some((view) => view?.abandoned);
  if (known?.digest === digest && isTrusted(known)) {
    const same = { ...known, arriving, countsMoved };
    if (left.length > 0) await writeRecord(desk.records, locationKey(location), same, RECORD_TTL);
    return same;
  }

  const updated = async (ts: string | undefined): Promise<string | undefined> => {
    const gone = ignoreCodes(/^(message_not_found|edit_window_closed)$/);
    return ts && (await web.chat.update({ channel, ts, ...messageArguments(card) }).catch(gone)) && ts;
  };
  // If the answer is lost, what the message shows is unknown.
  const unsure = known && { ...known, digest: '', emptySince: known.emptySince ?? emptySince };
  if (unsure) await writeRecord(desk.records, locationKey(location), unsure, RECORD_TTL);
  const posting = {
    key: `${locationKey(location)}:after:${known?.ts}`,
    channel,
    owner: location.campaign.owner,
  };
  const ts =
    (await updated(known?.ts)) ??
    (await updated(await findPosted(workspace, posting))) ??
    (open ? await postOnce(workspace, posting, card) : undefined);
  if (ts === undefined) return undefined;
  if (ts !== known?.ts) await markNotified(workspace, { channel, thread: ts }, status.waiting);
  else if (needsNotifying(known, status))
    await clearNotified(workspace, { channel, thread: ts }, status.waiting);
  const summary = { ts, open, outside, emptySince, digest, confirmedAt: Date.now(), arriving, countsMoved };
  await desk.records.put(threadKey({ channel, thread: ts }), '', { ttl: RECORD_TTL });
  await writeRecord(desk.records, locationKey(location), summary, RECORD_TTL);
  return summary;
}

/** Whether drafts have arrived after the reviewers emptied the queue, so that they need a new notification. */
function needsNotifying({ emptySince }: SummaryMessage, { waiting }: CampaignStatus): boolean {
  if (emptySince === undefined) return false;
  return Date.now() - emptySince > GONE_AFTER || waiting.some(({ round }) => round > 1);
}

const isTrusted = ({ confirmedAt }: SummaryMessage): boolean => Date.now() - confirmedAt < TRUSTED_FOR;

/** The thread of the campaign's message, once that is known to be there with its buttons. `undefined` if no draft waits. */
export async function liveThread(
  workspace: Workspace,
  location: CampaignLocation,
): Promise<Thread | undefined> {
  const isLive = (summary: SummaryMessage | undefined): boolean =>
    !!summary && summary.open && isTrusted(summary);
  let summary = await readSummary(workspace, location);
  if (!isLive(summary)) {
    summary = await withSharedLock(workspace, locationKey(location), async () => {
      const known = await readSummary(workspace, location);
      return isLive(known) ? known : draw(workspace, location);
    });
  }
  return summary?.open ? { channel: location.channel, thread: summary.ts } : undefined;
}

/**
 * Makes sure that the message will show this delivery's latest change. The first job to ask owns the redraw, and is
 * retried until it gets a slot, so the redraw survives a crash. Jobs that ask meanwhile return at once.
 */
export async function scheduleRedraw(
  workspace: Workspace,
  location: CampaignLocation,
  { id, delivery }: DeliveryRef,
): Promise<void> {
  const { records } = workspace.desk;
  const claim = `${locationKey(location)}:debtor`;
  const me = `${id}:${delivery}`;
  const claimRedraw = (): Promise<boolean> =>
    records.put(claim, me, { ifAbsent: true, ttl: REDRAW_CLAIM_TTL });
  if (!(await claimRedraw()) && (await records.get(claim)) !== me) return;
  await takeTurn(workspace);
  const summary = await withLock(workspace, locationKey(location), async () => {
    // This redraw may miss a change made from here on, so the next job to ask must own a new one.
    await records.delete(claim);
    return draw(workspace, location);
  });
  // A draft that ends before it is delivered asks for no redraw, so this job stays until the counted drafts are delivered.
  const unsettled = summary?.countsMoved || summary?.arriving.some((other) => other !== id);
  if (unsettled && (await claimRedraw())) throw retryLater(redrawInterval(workspace));
}

/** Redraws now if there is a slot to spare, for a message that a person has found to be out of date. */
export async function refresh(workspace: Workspace, location: CampaignLocation): Promise<void> {
  await takeTurn(workspace);
  await withLock(workspace, locationKey(location), () => draw(workspace, location));
}
