import type { Channel } from '../channel.ts';
import { goesToLeaver } from '../cover/leavers.ts';
import { hasLostReceipt } from '../erasure/clearing.ts';
import { DeliveryFault, StoreUnavailableError } from '../errors.ts';
import { RETRY_FOR } from '../review/due-work.ts';
import type { Bookkeeping } from '../review/events.ts';
import { causeOf } from '../review/redact-tokens.ts';
import { stageApprovalsAndHeld, type ReviewState } from '../review/state.ts';
import { viewOf, type ReviewView } from '../review/view.ts';
import { stateAfter } from '../service/commit.ts';
import type { Core } from '../service/core.ts';
import { attemptWithin, backoff, storableReceipt } from './attempt.ts';
import type { StepResult } from './send.ts';

interface FollowUp {
  /** Calls the channel, and returns the event to store. */
  act(): Promise<Bookkeeping>;
  dueSince: number;
  giveUpAt?: number | undefined;
}

type FollowUpStep = 'recover' | 'update' | 'remind';

/** The event to store when a step is given up. */
export function skipped(step: FollowUpStep | 'catch-up', state: ReviewState, delivery: number): Bookkeeping {
  switch (step) {
    case 'recover':
      return { type: 'recovered', delivery, receipt: undefined };
    case 'update': {
      // A delivery that could not be updated still shows the old text, and a reply under it must not approve the new.
      const hash = state.deliveries[delivery]?.shown?.hash ?? '';
      return { type: 'shown', delivery, revision: state.revision, hash };
    }
    case 'catch-up':
      return { type: 'caught-up', delivery };
    case 'remind':
      return { type: 'reminded', delivery, sent: false };
  }
}

function followUpOf(
  core: Core,
  step: FollowUpStep,
  channel: Channel,
  state: ReviewState,
  view: ReviewView,
): FollowUp {
  const { delivery } = view;
  const dueSince = Math.max(
    state.endedAt ?? state.createdAt,
    state.laterRound?.at ?? 0,
    state.action?.at ?? 0,
    state.erased?.at ?? 0,
    ...state.deliveries.map(({ failedAt = 0 }) => failedAt),
    ...(state.handOvers ?? []).map(({ at }) => at),
    ...[...state.verdicts, ...stageApprovalsAndHeld(state), ...state.editLog, ...state.comments].map(
      ({ at }) => at,
    ),
  );
  switch (step) {
    case 'recover':
      return {
        act: async () => ({ type: 'recovered', delivery, receipt: await channel.recover?.(view) }),
        dueSince,
      };
    case 'update': {
      const shown = { type: 'shown', delivery, revision: state.revision, hash: state.hash } as const;
      return {
        act: async () => ({ ...shown, receipt: (await channel.update?.(view)) ?? undefined }),
        dueSince,
      };
    }
    case 'remind': {
      const act = async (): Promise<Bookkeeping> => {
        await channel.remind?.(view);
        return { type: 'reminded', delivery, sent: channel.remind !== undefined };
      };
      const remindAt = (state.deliveries[delivery]?.deliveredAt ?? 0) + (state.request.remindAfter ?? 0);
      return { act, dueSince: remindAt, giveUpAt: state.deadline ?? undefined };
    }
  }
}

/** A leaver is sent nothing more, and a message without its receipt cannot be updated. */
async function mustSkip(
  core: Core,
  step: FollowUpStep,
  state: ReviewState,
  view: ReviewView,
): Promise<boolean> {
  if (step === 'update' && hasLostReceipt(state, view.delivery)) return true;
  // A leaver's copy of an erased review must still be cleared, and that view has no words to give away.
  const sendsWords = step === 'remind' || (step === 'update' && !state.erased);
  return sendsWords && goesToLeaver(core.store.records, view.address);
}

/** Work on a delivery that has gone out. A failure here never changes the outcome. */
export async function followUp(
  core: Core,
  channel: Channel,
  state: ReviewState,
  number: number,
  step: FollowUpStep,
): Promise<StepResult> {
  const view = viewOf(state, number, core.policy, core.now());
  const job = followUpOf(core, step, channel, state, view);
  let done = skipped(step, state, number);
  if (await mustSkip(core, step, state, view)) return stateAfter(core, state, done);
  try {
    done = await attemptWithin(core, () => job.act());
    if ('receipt' in done) done = { ...done, receipt: storableReceipt(done.receipt, core.log) };
    // Only its channel can tell a receipt's ids from its words, so what the channel does not return is dropped.
    if (done.type === 'shown' && state.erased) done = { ...done, receipt: done.receipt ?? null };
  } catch (error) {
    if (error instanceof StoreUnavailableError) throw error;
    const now = core.now();
    const fault = error instanceof DeliveryFault ? error : undefined;
    if (fault?.retryAfter !== undefined) return now + fault.retryAfter;
    core.log.warn({ review: state.id, channel: channel.name, cause: causeOf(error) }, `${step} failed`);
    if (!fault?.permanent && now < (job.giveUpAt ?? job.dueSince + RETRY_FOR))
      return now + backoff(now - job.dueSince, 60_000);
  }
  return stateAfter(core, state, done);
}
