import type { Channel, Desk } from '../../gate/channel.ts';
import { DeliveryFault } from '../../gate/errors.ts';
import { findReviewer, listReviewers, personOf } from './reviewers.ts';

export const NO_REVIEWER =
  'The inbox has no reviewer yet. Add one, with the same settings and in the same folder: human-gate reviewer add NAME';

/** The inbox reads reviews from the store, so delivering one only makes sure that somebody can open it. */
export function createInboxChannel(desk: Desk): Channel {
  return {
    name: 'inbox',
    accepts: (address) => address === 'inbox',

    async present({ delivery }) {
      await desk.publicUrl();
      // A review that names the inbox waits for its first reviewer. As a backup, an inbox that nobody reads is no help.
      if (delivery > 0 && (await listReviewers(desk.records)).length === 0)
        throw new DeliveryFault(NO_REVIEWER);
    },

    async lookUp(name) {
      const reviewer = await findReviewer(desk.records, name);
      return reviewer ? [personOf(reviewer)] : [];
    },

    members: async () => (await listReviewers(desk.records)).map(personOf),
  };
}
