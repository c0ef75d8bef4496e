import { randomUUID } from 'node:crypto';
import { campaignKey, countCampaign, type Campaign } from '../../../gate/campaign/campaign.ts';
import { copyFinder } from '../../../gate/campaign/waiting-for.ts';
import { sha256 } from '../../../gate/content/json.ts';
import type { CopyRef } from '../../../gate/review/view.ts';
import { unless } from '../faults.ts';
import { findPosted, messageArguments, postOnce } from '../post-once.ts';
import { MEMORY, type Thread } from '../threads.ts';
import type { Workspace } from '../workspace.ts';
import { exclusively, jointly, notYet } from './locks.ts';
import { forgetCalled, noteCalled } from './notify.ts';
import { parentCard, type Standing } from './summary-card.ts';
import { leadsTo } from './visibility.ts';

/** All campaigns together take under half of the 50 updates a minute that Slack allows. The rest is for single cards. */
const REDRAW_EVERY = 2500;
const QUICKEST_REDRAW = 100;
/** How long Slack's last answer vouches that the message is there to press. */
const TRUSTED_FOR = 10_000;
const DEBT_LASTS = 60_000;
/** Reviewers who keep pace with the agent empty the queue for moments. After this long, they have left. */
const GONE_AFTER = 60_000;
const PAGE = 500;

/** A campaign in one conversation. */
export interface Site {
  campaign: Campaign;
  channel: string;
}

interface Parent {
  ts: string;
  /** It has its buttons. */
  open: boolean;
  /** Since when it has had none. */
  emptySince?: number | undefined;
  digest: string;
  confirmedAt: number;
  /** Up to two of the drafts that it counts as waiting whose delivery was not yet on record. */
  arriving: string[];
}

export const siteKey = ({ campaign, channel }: Site): string =>
  `slack:campaign:${campaignKey(campaign)}:${channel}`;
const threadKey = ({ channel, thread }: Thread): string => `slack:campaign-thread:${channel}:${thread}`;

export async function isCampaignThread({ desk }: Workspace, thread: Thread): Promise<boolean> {
  return (await desk.records.get(threadKey(thread))) !== undefined;
}

async function readParent({ desk }: Workspace, site: Site): Promise<Parent | undefined> {
  const stored = await desk.records.get(siteKey(site));
  return stored === undefined ? undefined : (JSON.parse(stored) as Parent);
}

async function standingOf(workspace: Workspace, { campaign, channel }: Site): Promise<Standing> {
  const { desk } = workspace;
  const onlooker = { person: { id: '', name: '', channel: 'slack' }, sees: leadsTo(workspace, [channel]) };
  const find = copyFinder(desk, onlooker, ({ open }) => open);
  const query = { channel: 'slack', campaign, waiting: true, ascending: true, limit: PAGE };
  for (let cursor: string | undefined; ;) {
    const [{ items, next }, counts] = await Promise.all([
      desk.list({ ...query, cursor }),
      countCampaign(desk, campaign),
    ]);
    const waiting = (await Promise.all(items.map(find))).filter((view) => view !== undefined);
    if (waiting.length > 0 || !next) return { counts, waiting, complete: !next };
    cursor = next;
  }
}

function redrawInterval({ settings }: Workspace): number {
  return Math.ceil(Math.max(QUICKEST_REDRAW, REDRAW_EVERY / settings.postsPerSecond));
}

async function takeTurn(workspace: Workspace): Promise<void> {
  const interval = redrawInterval(workspace);
  if (!(await workspace.desk.lease('slack:campaign-turn', randomUUID(), interval)))
    throw notYet(interval / 2);
}

/** Brings the message up to date. One that is missing or was deleted is posted, if anything waits. */
async function draw(
  workspace: Workspace,
  site: Site,
  known: Parent | undefined,
): Promise<Parent | undefined> {
  const { desk, web } = workspace;
  const { campaign, channel } = site;
  const standing = await standingOf(workspace, site);
  const card = parentCard(campaign, standing, { store: await desk.storeId(), campaign, channel });
  const open = standing.waiting.length > 0;
  const emptySince = open ? undefined : (known?.emptySince ?? Date.now());
  const digest = sha256(JSON.stringify(card));
  const arriving = standing.waiting
    .flatMap(({ id, receipt }) => (receipt === undefined ? id : []))
    .slice(0, 2);
  if (known?.digest === digest && isTrusted(known)) return { ...known, arriving };

  const updated = async (ts: string | undefined): Promise<string | undefined> => {
    const gone = unless(/^(message_not_found|edit_window_closed)$/);
    return ts && (await web.chat.update({ channel, ts, ...messageArguments(card) }).catch(gone)) && ts;
  };
  // If the answer is lost, what the message shows is unknown.
  const unsure = known && { ...known, digest: '', emptySince: known.emptySince ?? emptySince };
  if (unsure) await desk.records.put(siteKey(site), JSON.stringify(unsure), { ttl: MEMORY });
  const posting = { key: `${siteKey(site)}:after:${known?.ts}`, channel };
  const ts =
    (await updated(known?.ts)) ??
    (await updated(await findPosted(workspace, posting))) ??
    (open ? await postOnce(workspace, posting, card) : undefined);
  if (ts === undefined) return undefined;
  if (ts !== known?.ts) await noteCalled(workspace, { channel, thread: ts }, standing.waiting);
  else if (needsCalling(known, standing))
    await forgetCalled(workspace, { channel, thread: ts }, standing.waiting);
  const parent = { ts, open, emptySince, digest, confirmedAt: Date.now(), arriving };
  await desk.records.put(threadKey({ channel, thread: ts }), '', { ttl: MEMORY });
  await desk.records.put(siteKey(site), JSON.stringify(parent), { ttl: MEMORY });
  return parent;
}

/** Whether drafts have come to a queue that its reviewers finished, which no earlier call leads them back to. */
function needsCalling({ emptySince }: Parent, { waiting }: Standing): boolean {
  if (emptySince === undefined) return false;
  return Date.now() - emptySince > GONE_AFTER || waiting.some(({ round }) => round > 1);
}

const isTrusted = ({ confirmedAt }: Parent): boolean => Date.now() - confirmedAt < TRUSTED_FOR;

/** The thread of the campaign's message, once that is known to be there with its buttons. Nothing if no draft waits. */
export async function liveThread(workspace: Workspace, site: Site): Promise<Thread | undefined> {
  const isLive = (parent: Parent | undefined): boolean => !!parent && parent.open && isTrusted(parent);
  let parent = await readParent(workspace, site);
  if (!isLive(parent)) {
    parent = await jointly(workspace, siteKey(site), async () => {
      const known = await readParent(workspace, site);
      return isLive(known) ? known : draw(workspace, site, known);
    });
  }
  return parent?.open ? { channel: site.channel, thread: parent.ts } : undefined;
}

/**
 * Sees to it that the message comes to show this copy's latest change. The first job to ask owes the redraw, and goes
 * back to the queue until it has a turn, so the debt outlives a crash. Those that ask meanwhile are done at once.
 */
export async function recount(workspace: Workspace, site: Site, { id, delivery }: CopyRef): Promise<void> {
  const { records } = workspace.desk;
  const debt = `${siteKey(site)}:debtor`;
  const me = `${id}:${delivery}`;
  const takeDebt = (): Promise<boolean> => records.put(debt, me, { ifAbsent: true, ttl: DEBT_LASTS });
  if (!(await takeDebt()) && (await records.get(debt)) !== me) return;
  await takeTurn(workspace);
  const parent = await exclusively(workspace, siteKey(site), async () => {
    // A change from here on may be missed by this redraw, so it needs a debtor of its own.
    await records.delete(debt);
    return draw(workspace, site, await readParent(workspace, site));
  });
  // A draft that ends before it is delivered asks for no redraw, so the debt stands until those counted have arrived.
  if (parent?.arriving.some((other) => other !== id) && (await takeDebt()))
    throw notYet(redrawInterval(workspace));
}

/** Redraws now if there is a turn to spare, for a message that a person has found to be out of date. */
export async function refresh(workspace: Workspace, site: Site): Promise<void> {
  await takeTurn(workspace);
  await exclusively(workspace, siteKey(site), async () =>
    draw(workspace, site, await readParent(workspace, site)),
  );
}
