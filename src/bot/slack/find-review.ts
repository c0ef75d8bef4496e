import { ACTIONS } from '../../channels/slack/card/card.ts';
import { readMessage } from '../../channels/slack/post-once.ts';
import {
  readReceipt,
  reviewOfThread,
  timeOf,
  type Thread,
  type ThreadReview,
} from '../../channels/slack/threads.ts';
import { readVersionRef } from '../../channels/slack/version-ref.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import type { ReviewView } from '../../gate/review/view.ts';

/** The review that a thread is about. `view.seen` is the version on its card, which may lag behind `current`. */
export interface FoundReview {
  view: ReviewView;
  current: ReviewView['seen'];
  posted: ThreadReview;
}

/** `place.thread` may also be the `ts` of a later round's card, inside a thread. */
export async function findReview(workspace: Workspace, place: Thread): Promise<FoundReview | undefined> {
  const { desk } = workspace;
  const posted = (await reviewOfThread(desk.records, place)) ?? (await reviewOnCard(workspace, place));
  const view = posted && (await desk.view(posted));
  if (!view) return undefined;
  // A stray second card is never updated, so a reply under it is about the text that it was posted with.
  const card = readReceipt(view.receipt);
  const shown = [card?.thread, card?.ts].includes(place.thread) ? view.shown : undefined;
  const seen = { stage: view.copyStage, hash: shown?.hash ?? posted.hash };
  return { view: { ...view, seen }, current: view.seen, posted };
}

/** Reads the review from the card's buttons, for a reply or reaction that arrives before the card's post is stored. */
async function reviewOnCard(
  workspace: Workspace,
  { channel, thread }: Thread,
): Promise<ThreadReview | undefined> {
  const card = (await readMessage(workspace, channel, thread)) as
    | { edited?: { ts: string }; blocks?: { elements?: { action_id?: string; value?: string }[] }[] }
    | undefined;
  const edit = card?.blocks
    ?.flatMap(({ elements = [] }) => elements)
    .find((one) => one.action_id === ACTIONS.edit);
  const version = readVersionRef(edit?.value);
  if (version?.store !== (await workspace.desk.storeId())) return undefined;
  const since = timeOf(card?.edited?.ts ?? thread);
  return { id: version.id, delivery: version.delivery, hash: version.seen.hash, since, replaced: false };
}
