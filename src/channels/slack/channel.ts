import type { Channel } from '../../gate/channel.ts';
import { DeliveryFault } from '../../gate/delivery-fault.ts';
import { present, recover, remind, update } from './deliver.ts';
import { explained } from './faults.ts';
import { isUserId } from './people.ts';
import type { Workspace } from './workspace.ts';

export type SlackChannel = Required<Omit<Channel, 'name' | 'accepts' | 'connect' | 'catchUp'>>;

export function createChannel(workspace: Workspace): SlackChannel {
  const { people, findPlace } = workspace;
  return {
    present: (view, sending) => explained(view.address, present(workspace, view, sending)),
    update: (view) => explained(view.address, update(workspace, view)),
    recover: (view) => explained(view.address, recover(workspace, view)),
    remind: (view) => explained(view.address, remind(workspace, view)),
    lookUp: (name) => explained(name, people.lookUp(name)),

    members: (address, enough) =>
      explained(
        address,
        findPlace(address).then((channel) => people.fullMembers(channel, enough)),
      ),

    async addressee(address) {
      if (!isUserId(address)) return undefined;
      const person = await explained(address, people.byId(address));
      if (person && person.standing !== 'bot') return person;
      const advice = `${address} is not an active person in this workspace. Check the member id.`;
      throw new DeliveryFault(advice, { permanent: true });
    },
  };
}
