import type { WebClient } from '@slack/web-api';
import { permanentFault } from '../../gate/errors.ts';
import { cached } from './cache.ts';
import { isUserId } from './people.ts';
import { pagesOf } from './web-client.ts';

const NAME_TTL = 60_000;

/** The id of the conversation behind a channel id, a `#name` or a user id. */
export type FindConversation = (address: string) => Promise<string>;

export function createFindConversation(web: WebClient): FindConversation {
  // The bot can work only where it is a member, and that list is short even in a large workspace.
  const byName = cached(NAME_TTL, async (address) => {
    const types = 'public_channel,private_channel';
    for await (const { channels = [] } of pagesOf((page) => web.users.conversations({ types, ...page }))) {
      const id = channels.find(({ name }) => `#${name?.toLowerCase()}` === address)?.id;
      if (id) return id;
    }
    throw permanentFault(
      `The bot is in no channel of that name. Check the name, and invite the bot to ${address}.`,
    );
  });
  const direct = cached(Infinity, async (users) => (await web.conversations.open({ users })).channel?.id);

  return async (address) => {
    if (address.startsWith('#')) return byName(address);
    if (isUserId(address)) return (await direct(address)) ?? address;
    if (/^[CGD]/.test(address)) return address;
    throw permanentFault(
      `${address} is not a place to post. Use a #channel, or a member id for a direct message. User groups go in approvers.`,
    );
  };
}
