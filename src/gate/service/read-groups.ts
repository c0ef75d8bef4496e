import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Desk, WaitingGroup } from '../channel.ts';
import { unlessDamaged } from '../damage.ts';
import type { ReviewState } from '../review/state.ts';
import { viewOf, type ReviewView } from '../review/view.ts';
import { groupPrefix, idAt, placeOf, waitingEntries } from '../review/waiting-groups.ts';
import { PAGE_IN_MEMORY, type StoredGroup } from '../store.ts';
import type { Core } from './core.ts';

/** The part of the desk that lists what waits. */
export function groupReaders(
  core: Core,
): Pick<Desk, 'views' | 'waitingGroups' | 'waitingGroupPages' | 'waitingPlaces'> {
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

  async function* waitingGroupPages(
    ...[channel, campaign]: Parameters<Desk['waitingGroups']>
  ): AsyncGenerator<WaitingGroup[]> {
    await store.waiting.upgrade();
    const notOverdue = placeOf({ deadline: core.now() + 1, id: '' });
    const groups = await store.waiting.groups(groupPrefix(channel, campaign), notOverdue);
    for (let start = 0; start < groups.length; start += PAGE_IN_MEMORY) {
      // The embedded store is synchronous, so a long list would otherwise block every request.
      if (start > 0) await letOthersRun();
      const page = groups.slice(start, start + PAGE_IN_MEMORY);
      yield (await Promise.all(page.map((group) => withFirst(channel, group)))).flat();
    }
  }

  return {
    async views(id) {
      const state = await read(id);
      return state ? viewsOf(state) : [];
    },
    async waitingGroups(channel, campaign) {
      const groups: WaitingGroup[] = [];
      for await (const page of waitingGroupPages(channel, campaign)) groups.push(...page);
      return groups;
    },
    waitingGroupPages,
    waitingPlaces: (group, after, limit) => store.waiting.places(group, after, limit),
  };
}
