import { readQueueState, type QueueState } from '../../../channels/slack/campaign/queue-state.ts';
import { isInConversations, isVisibleTo } from '../../../channels/slack/campaign/visibility.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import type { ReviewerScope } from '../../../gate/campaign/waiting-for.ts';
import { OTHER_STORE, UNREADABLE } from '../interaction.ts';

/** A press on a message shows that the person can see it. After this long, they have to be a member there. */
const CLICK_PROVES_ACCESS_FOR = 15 * 60_000;

/** One person at one queue. */
export interface QueueSession {
  workspace: Workspace;
  scope: ReviewerScope;
  /** What was pressed. */
  state: QueueState;
  /** The queue alone, without any screen of it. */
  queue: QueueState;
}

/** The sitting behind a button or a screen, or the words that refuse it. */
export async function loadSession(
  workspace: Workspace,
  written: string | undefined,
  user: string,
): Promise<QueueSession | string> {
  const state = readQueueState(written);
  if (!state) return UNREADABLE;
  const { store, campaign, channel, since = Date.now() } = state;
  if (store !== (await workspace.desk.storeId())) {
    workspace.log.warn({ store }, 'Slack click meant for another store');
    return OTHER_STORE;
  }
  const vouched = channel !== undefined && Date.now() - since < CLICK_PROVES_ACCESS_FOR;
  const scope: ReviewerScope = {
    person: await workspace.people.actor(user),
    campaign: campaign && { name: campaign.name, owner: campaign.owner },
    sees: async (address) =>
      (!channel || (await isInConversations(workspace, [channel])(address))) &&
      (vouched || isVisibleTo(workspace, user)(address)),
  };
  return { workspace, scope, state, queue: { store, campaign, channel, since } };
}
