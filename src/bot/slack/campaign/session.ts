import type { ModalView } from '@slack/types';
import { fitsFixModal } from '../../../channels/slack/campaign/fix-modal.ts';
import { withWarning } from '../../../channels/slack/campaign/modal.ts';
import { readQueueState, type QueueState } from '../../../channels/slack/campaign/queue-state.ts';
import { isInConversations, isVisibleTo } from '../../../channels/slack/campaign/visibility.ts';
import type { SubmittedView } from '../../../channels/slack/forms/form.ts';
import { readVersionRef, type VersionRef } from '../../../channels/slack/version-ref.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import type { Flow } from '../../../gate/campaign/flow.ts';
import type { ReviewerScope } from '../../../gate/campaign/waiting-for.ts';
import { reportError, UNREADABLE, wrongStore } from '../interaction.ts';

/** A press on a message shows that the person can see it. After this long, they have to be a member there. */
const CLICK_PROVES_ACCESS_FOR = 15 * 60_000;

/** One person at one queue. */
export interface QueueSession extends Flow {
  workspace: Workspace;
  /** The draft that the pressed button or modal stands for. */
  version: VersionRef | undefined;
  /** What was pressed. */
  state: QueueState;
  /** The part of `state` that every modal of this queue carries on. */
  queue: QueueState;
}

/** The session behind a button or a modal, or the reason why it is refused. */
export async function loadSession(
  workspace: Workspace,
  written: string | undefined,
  user: string,
): Promise<QueueSession | string> {
  const state = readQueueState(written);
  if (!state) return UNREADABLE;
  const { store, campaign, channel, since = Date.now() } = state;
  const refusal = await wrongStore(workspace, store);
  if (refusal) return refusal;
  const recent = channel !== undefined && Date.now() - since < CLICK_PROVES_ACCESS_FOR;
  const scope: ReviewerScope = {
    person: await workspace.people.actor(user),
    campaign: campaign && { name: campaign.name, owner: campaign.owner },
    sees: async (address) =>
      (!channel || (await isInConversations(workspace, [channel])(address))) &&
      (recent || isVisibleTo(workspace, user)(address)),
  };
  const queue = { store, campaign, channel, since };
  const version = readVersionRef(state.ticket);
  return { workspace, desk: workspace.desk, scope, fitsFix: fitsFixModal, state, version, queue };
}

/** Runs `act` in the modal's session. After a refusal or an error the modal stays, with a warning. */
export async function attempt<T>(
  workspace: Workspace,
  form: SubmittedView,
  user: string,
  act: (session: QueueSession) => Promise<T>,
): Promise<T | ModalView> {
  try {
    const session = await loadSession(workspace, form.private_metadata, user);
    return typeof session === 'string' ? withWarning(form, session) : await act(session);
  } catch (error) {
    return withWarning(form, reportError(workspace, error));
  }
}
