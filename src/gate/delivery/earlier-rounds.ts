import { describeStatus } from '../review/describe-status.ts';
import type { ReviewState } from '../review/state.ts';
import { stateAfter } from '../service/commit.ts';
import type { Core } from '../service/core.ts';

/** Tells every earlier round how this one stands, so that their cards and pages show the ending too. */
export async function tellEarlierRounds(core: Core, state: ReviewState): Promise<ReviewState> {
  const { id, round, status, createdAt, endedAt: at = createdAt } = state;
  const news = {
    type: 'later-round',
    round: { id, round, status, statusText: describeStatus(state), at },
  } as const;
  let earlier = state.lastRound && (await core.store.read(state.lastRound.id));
  while (earlier) {
    await stateAfter(core, earlier, news);
    earlier = earlier.lastRound && (await core.store.read(earlier.lastRound.id));
  }
  return stateAfter(core, state, { type: 'told-earlier', status });
}
