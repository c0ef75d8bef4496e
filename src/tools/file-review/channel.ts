import type { Channel } from '../../gate/channel.ts';
import type { Person } from '../../gate/review/person.ts';

export const FILE = 'file';

/** The page is written by the command that opens the round, so there is nothing to send. */
export const fileChannel: Channel = {
  name: FILE,
  accepts: (address) => address === FILE,
  present: async () => {},
};

/** A reviewer named in a sidecar or a flag. The name is not verified. */
export function typedPerson(name: string): Person {
  const shown = name.slice(0, 200).toWellFormed();
  return { id: shown.normalize(), name: shown || 'an unnamed reviewer', channel: FILE, unverified: true };
}
