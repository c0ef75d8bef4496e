import { isCampaignThread } from '../../channels/slack/campaign/summary-message.ts';
import { ACTIONS } from '../../channels/slack/card/card.ts';
import { ignoreCodes } from '../../channels/slack/faults.ts';
import {
  readReceipt,
  reviewOfThread,
  timeOf,
  type Thread,
  type ThreadReview,
} from '../../channels/slack/threads.ts';
import { readVersionRef } from '../../channels/slack/version-ref.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import type { Answer } from '../../gate/channel.ts';
import { messageOf } from '../../gate/errors.ts';
import { isFirst, RECORD_TTL } from '../../gate/records.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { replyPrivately, textMessage } from './reply-privately.ts';
import { meaningOf, type Reply } from './typed-reply.ts';

/** A reply this soon after a new version was probably typed for the one before. */
const SETTLING_TIME = 10_000;

const TOO_SOON =
  'The draft changed just around your reply, so it was not counted. Read the current version, then use the buttons or reply again.';
const TOO_EARLY =
  'You replied before all of the draft was there, so it was not counted. Please read it and reply again.';
const EDITED =
  'Editing a reply does not decide anything or take anything back. Send a new reply, or use the buttons.';
const howToDecide = ({ needsReason }: ReviewView): string =>
  `To decide, use the buttons or reply with just “${needsReason ? 'override: why' : 'approve'}”, “reject: why” or “blocker: what must change”.`;

/** Reads the review from the card's buttons, for a reply that arrives before the card's post is stored. */
async function reviewOnCard(
  { web, desk }: Workspace,
  { channel, thread }: Thread,
): Promise<ThreadReview | undefined> {
  const read = await web.conversations
    .replies({ channel, ts: thread, limit: 1 })
    .catch(ignoreCodes(/^thread_not_found$/));
  const card = read?.messages?.[0] as
    | { edited?: { ts: string }; blocks?: { elements?: { action_id?: string; value?: string }[] }[] }
    | undefined;
  const edit = card?.blocks
    ?.flatMap(({ elements = [] }) => elements)
    .find((one) => one.action_id === ACTIONS.edit);
  const version = readVersionRef(edit?.value);
  if (version?.store !== (await desk.storeId())) return undefined;
  const since = timeOf(card?.edited?.ts ?? thread);
  return { id: version.id, delivery: version.delivery, hash: version.seen.hash, since, replaced: false };
}

function whyMistimed({ shown }: ReviewView, posted: ThreadReview, at: number): string | undefined {
  const replacedAt = shown?.replaced ? shown.at : posted.replaced ? posted.since : -Infinity;
  if (at < replacedAt + SETTLING_TIME) return TOO_SOON;
  return at < posted.since ? TOO_EARLY : undefined;
}

function adviceOn({ refusal, view }: Answer): string | undefined {
  const blocked = refusal?.code === 'reason-needed' && view?.needsReason;
  return blocked ? `${refusal.message} Reply “override: why”.` : refusal?.message;
}

export async function takeReply(workspace: Workspace, place: Thread, reply: Reply): Promise<void> {
  await answerReply(workspace, place, reply, await actOnReply(workspace, place, reply));
}

/** Answers a reply privately. An error is only logged, since the reply has been acted on either way. */
export async function answerReply(
  workspace: Workspace,
  place: Thread,
  { user }: Reply,
  words: string | undefined,
): Promise<void> {
  if (words === undefined) return;
  await replyPrivately(workspace, { user, ...place }, textMessage(words)).catch((error: unknown) =>
    workspace.log.warn({ cause: messageOf(error) }, 'Slack private answer failed'),
  );
}

/** Acts on a reply once, however often it is read, and gives what to tell its author. Chatter leaves no trace. */
export async function actOnReply(
  workspace: Workspace,
  place: Thread,
  reply: Reply,
): Promise<string | undefined> {
  const { desk, people } = workspace;
  const { userId: botId } = await people.self();

  const stampedAt = timeOf(reply.edited?.ts ?? reply.ts);
  const forgotten = timeOf(reply.ts) < Date.now() - RECORD_TTL;
  // In a thread, colleagues also talk to each other.
  const chatter = meaningOf(reply, botId).kind === 'remark';
  if ((chatter && !reply.edited) || forgotten || (reply.parent_user_id ?? botId) !== botId) return undefined;
  if (!chatter && (await rejectCampaignReply(workspace, place, reply.user))) return undefined;
  const posted = (await reviewOfThread(desk.records, place)) ?? (await reviewOnCard(workspace, place));
  const view = posted && (await desk.view(posted));
  if (!view) return undefined;

  const { kind, submission, message } = meaningOf(reply, botId, view);
  const id = `slack:reply:${place.channel}:${reply.ts}`;

  // A refused reply is noted too: otherwise a later catch-up could count it once the obstacle has gone.
  const taken = (await desk.records.get(id)) !== undefined;
  const clears = submission?.verdict === 'approve' || submission?.resolve || submission?.waive;
  if (reply.edited && (taken || chatter || clears)) {
    const retracts = taken && view.approvals.some((one) => one.id === reply.user);
    const matters = retracts || kind === 'answer';
    return view.open && matters && (await isFirst(desk.records, `${id}:${reply.edited.ts}`))
      ? EDITED
      : undefined;
  }
  if (taken) return undefined;

  const person = await people.actor(reply.user);
  // A reply that decides nothing can be kept whichever version it was about.
  const unclear = kind !== 'answer';
  // A stray second card is never updated, so a reply under it is about the text that it was posted with.
  const shown = readReceipt(view.receipt)?.thread === place.thread ? view.shown : undefined;
  const seen = unclear ? view.seen : { stage: view.copyStage, hash: shown?.hash ?? posted.hash };
  const mistimed = view.status === 'pending' && !unclear ? whyMistimed(view, posted, stampedAt) : undefined;
  const refusal =
    mistimed ?? adviceOn(await desk.submit(view, { ...submission, id, person, seen, stampedAt }));
  if (!(await isFirst(desk.records, id))) return undefined;

  if (!unclear) return refusal;
  const kept = refusal === undefined && view.open;
  return kept && (await isFirst(desk.records, `slack:hint:${view.id}:${reply.user}`))
    ? `${message} ${howToDecide(view)}`
    : undefined;
}

const DECIDES_NOTHING =
  "A reply in a campaign's thread decides nothing, and the agent does not get it. Press Review next on the campaign's message.";

/** Whether a reply is in a campaign's thread. Its author is told once that it decides nothing. */
async function rejectCampaignReply(workspace: Workspace, place: Thread, user: string): Promise<boolean> {
  if (!(await isCampaignThread(workspace, place))) return false;
  const key = `slack:campaign-hint:${place.channel}:${place.thread}:${user}`;
  if (await isFirst(workspace.desk.records, key))
    await replyPrivately(workspace, { user, ...place }, textMessage(DECIDES_NOTHING));
  return true;
}
