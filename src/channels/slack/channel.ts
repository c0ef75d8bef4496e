import type { Channel } from '../../gate/channel.ts';
import type { Json } from '../../gate/content/json.ts';
import { permanentFault } from '../../gate/errors.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { withSlackFaults } from './faults.ts';
import { isUserId } from './people.ts';
import type { Workspace } from './workspace.ts';
import * as campaigns from './campaign/deliver.ts';
import * as cards from './deliver.ts';

export type SlackChannel = Required<
  Pick<Channel, 'present' | 'update' | 'recover' | 'remind' | 'lookUp' | 'members' | 'addressee'>
>;

/** A delivery reaches people on a card of its own, or through its campaign's message. */
const delivererOf = (view: ReviewView): typeof campaigns | typeof cards =>
  campaigns.isInCampaign(view) ? campaigns : cards;

export function createChannel(workspace: Workspace): SlackChannel {
  const { people, findConversation } = workspace;
  const members: SlackChannel['members'] = async (address, enough) =>
    people.fullMembers(await findConversation(address), enough);
  return {
    present: (view, sending) =>
      withSlackFaults<Json>(view.address, delivererOf(view).present(workspace, view, sending)),
    update: (view) => withSlackFaults(view.address, delivererOf(view).update(workspace, view)),
    recover: (view) => withSlackFaults(view.address, delivererOf(view).recover(workspace, view)),
    remind: (view) => withSlackFaults(view.address, delivererOf(view).remind(workspace, view)),
    lookUp: (name) => withSlackFaults(name, people.lookUp(name)),

    members: (address, enough) => withSlackFaults(address, members(address, enough)),

    async addressee(address) {
      if (!isUserId(address)) return undefined;
      const person = await withSlackFaults(address, people.byId(address));
      if (person && person.standing !== 'bot') return person;
      const advice = `${address} is not an active person in this workspace. Check the member id.`;
      throw permanentFault(advice);
    },
  };
}
