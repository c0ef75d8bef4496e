import type { Desk, WaitingGroup } from '../channel.ts';
import { unlessDamaged } from '../damage.ts';
import type { ReviewState } from '../review/state.ts';
import { viewOf, type ReviewView } from '../review/view.ts';
import { groupPrefix, idAt, placeOf, waitingEntries } from '../review/waiting-groups.ts';
import type { StoredGroup } from '../store.ts';
import type { Core } from './core.ts';

/** The part of the desk that lists what waits. */
export function groupReaders(core: Core): Pick<Desk, 'views' | 'waitingGroups' | 'waitingPlaces'> {
  const { store } = core;
  const logged = new Set<string>();

  const read = (id: string): Promise<ReviewState | undefined> =>
    unlessDamaged(store.read(id), ({ message }) => {
      if (!logged.has(id)) core.log.error({ review: id, cause: message }, 'review skipped');
      logged.add(id);
    });

  const viewsOf = (state: ReviewState): ReviewView[] =>
    state.deliveries.map((_one, number) => viewOf(state, number, core.policy, core.now())).toReversed();

  /** A review that has left the group since the store named it, or is damaged, cannot stand for the others. */
  async function withFirst(channel: string, { name, count, first }: StoredGroup): Promise<WaitingGroup[]> {
    for (let place: string | undefined = first; place !== undefined; count--) {
      const state = await read(idAt(place));
      if (state && waitingEntries(state).some(({ group }) => group === name)) {
        const views = viewsOf(state).filter(
          ({ open, delivery }) => open && state.deliveries[delivery]?.channel === channel,
        );
        if (views.length > 0) return [{ name, count: Math.max(count, 1), views }];
      }
      [place] = await store.waiting.places(name, place, 1);
    }
    return [];
  }

  return {
    async views(id) {
      const state = await read(id);
      return state ? viewsOf(state) : [];
    },
    async waitingGroups(channel, campaign) {
      await store.waiting.upgrade();
      const notOverdue = placeOf({ deadline: core.now() + 1, id: '' });
      const groups = await store.waiting.groups(groupPrefix(channel, campaign), notOverdue);
      return (await Promise.all(groups.map((group) => withFirst(channel, group)))).flat();
    },
    waitingPlaces: (group, after, limit) => store.waiting.places(group, after, limit),
  };
}
