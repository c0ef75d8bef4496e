import type { Json } from '../../gate/json.ts';
import type { Actor } from '../../gate/review/events.ts';
import { actorOf } from '../../gate/service/caller.ts';
import { commit } from '../../gate/service/commit.ts';
import type { Core } from '../../gate/service/core.ts';

/** Adds a line to a review's audit trail, if this store has that review. */
export async function note(
  core: Core,
  reviewId: string | undefined,
  name: string,
  data: Record<string, Json>,
  actor: Actor = actorOf({}),
): Promise<void> {
  const state = reviewId === undefined ? undefined : await core.store.read(reviewId);
  if (state) await commit(core, state, { type: 'noted', actor, name, data });
}
