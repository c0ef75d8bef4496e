import type { Channel, Sending } from '../../gate/channel.ts';
import type { Json } from '../../gate/content/json.ts';
import { DeliveryFault } from '../../gate/errors.ts';
import type { ReviewView } from '../../gate/review/view.ts';
import { withSlackFaults } from './faults.ts';
import { isUserId } from './people.ts';
import type { Workspace } from './workspace.ts';
import * as campaigns from './campaign/deliver.ts';
import * as cards from './deliver.ts';

export type SlackChannel = Required<
  Pick<Channel, 'present' | 'update' | 'recover' | 'remind' | 'lookUp' | 'members' | 'addressee'>
>;

/** How a delivery reaches people: on a card of its own, or through its campaign's message. */
interface Deliverer {
  present(workspace: Workspace, view: ReviewView, sending: Sending): Promise<Json>;
  update(workspace: Workspace, view: ReviewView): Promise<void>;
  recover(workspace: Workspace, view: ReviewView): Promise<Json | undefined>;
  remind(workspace: Workspace, view: ReviewView): Promise<void>;
}

const delivererOf = (view: ReviewView): Deliverer => (campaigns.isInCampaign(view) ? campaigns : cards);

export function createChannel(workspace: Workspace): SlackChannel {
  const { people, findConversation } = workspace;
  return {
    present: (view, sending) =>
      withSlackFaults(view.address, delivererOf(view).present(workspace, view, sending)),
    update: (view) => withSlackFaults(view.address, delivererOf(view).update(workspace, view)),
    recover: (view) => withSlackFaults(view.address, delivererOf(view).recover(workspace, view)),
    remind: (view) => withSlackFaults(view.address, delivererOf(view).remind(workspace, view)),
    lookUp: (name) => withSlackFaults(name, people.lookUp(name)),

    members: (address, enough) =>
      withSlackFaults(
        address,
        findConversation(address).then((channel) => people.fullMembers(channel, enough)),
      ),

    async addressee(address) {
      if (!isUserId(address)) return undefined;
      const person = await withSlackFaults(address, people.byId(address));
      if (person && person.standing !== 'bot') return person;
      const advice = `${address} is not an active person in this workspace. Check the member id.`;
      throw new DeliveryFault(advice, { permanent: true });
    },
  };
}
