import type { ReviewerScope } from '../../../gate/campaign/waiting-for.ts';
import { DeliveryFault } from '../../../gate/errors.ts';
import { SLACK_ADDRESSES } from '../address.ts';
import { cached } from '../cache.ts';
import { isUserId } from '../people.ts';
import { pagesOf } from '../web-client.ts';
import { perWorkspace, type Workspace } from '../workspace.ts';

/** Short, because someone who has left a channel must stop seeing its drafts. */
const MEMBERSHIP_TTL = 30_000;

const channelsOf = perWorkspace(({ web }) =>
  cached(MEMBERSHIP_TTL, async (user) => {
    const ids: string[] = [];
    const query = { user, types: 'public_channel,private_channel', exclude_archived: true };
    for await (const { channels = [] } of pagesOf((page) => web.users.conversations({ ...query, ...page })))
      ids.push(...channels.flatMap(({ id }) => id ?? []));
    return ids;
  }),
);

/** Whether a delivery's address stands for one of these conversations. */
export function isInConversations(
  { findConversation }: Workspace,
  conversations: string[],
): ReviewerScope['sees'] {
  const direct = conversations.some((id) => id.startsWith('D'));
  return async (address) => {
    if (!SLACK_ADDRESSES.accepts(address) || (isUserId(address) && !direct)) return false;
    try {
      return conversations.includes(await findConversation(address));
    } catch (error) {
      if (error instanceof DeliveryFault && error.permanent) return false;
      throw error;
    }
  };
}

/** Whether a delivery went to this person, or to a channel that they are in. */
export function isVisibleTo(workspace: Workspace, user: string): ReviewerScope['sees'] {
  return async (address) =>
    isUserId(address)
      ? address === user
      : isInConversations(workspace, await channelsOf(workspace)(user))(address);
}
