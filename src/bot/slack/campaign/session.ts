import { readPass, type QueuePass } from '../../../channels/slack/campaign/queue-state.ts';
import { leadsTo, seenBy } from '../../../channels/slack/campaign/visibility.ts';
import type { Workspace } from '../../../channels/slack/workspace.ts';
import type { Scope } from '../../../gate/campaign/waiting-for.ts';
import { OTHER_STORE, UNREADABLE } from '../interaction.ts';

/** A press on a message shows that the person can see it. After this long, they have to be a member there. */
const VOUCHED_FOR = 15 * 60_000;

/** One person at one queue. */
export interface Sitting {
  workspace: Workspace;
  scope: Scope;
  /** What was pressed. */
  pass: QueuePass;
  /** The queue alone, without any screen of it. */
  queue: QueuePass;
}

/** The sitting behind a button or a screen, or the words that refuse it. */
export async function sitDown(
  workspace: Workspace,
  written: string | undefined,
  user: string,
): Promise<Sitting | string> {
  const pass = readPass(written);
  if (!pass) return UNREADABLE;
  const { store, campaign, channel, since = Date.now() } = pass;
  if (store !== (await workspace.desk.storeId())) {
    workspace.log.warn({ store }, 'Slack click meant for another store');
    return OTHER_STORE;
  }
  const vouched = channel !== undefined && Date.now() - since < VOUCHED_FOR;
  const scope: Scope = {
    person: await workspace.people.actor(user),
    campaign: campaign && { name: campaign.name, owner: campaign.owner },
    sees: async (address) =>
      (!channel || (await leadsTo(workspace, [channel])(address))) &&
      (vouched || seenBy(workspace, user)(address)),
  };
  return { workspace, scope, pass, queue: { store, campaign, channel, since } };
}
