import type { Channel } from '../channel.ts';
import { messageOf } from '../errors.ts';
import { dueWork, nextStep, RETRY_FOR } from '../review/due-work.ts';
import type { WebhookEvent } from '../gate.ts';
import { isOverdue, type Delivery, type ReviewState } from '../review/state.ts';
import { sendApproved } from '../sending/send-approved.ts';
import { tellSender } from '../sending/tell-sender.ts';
import { stateAfter } from '../service/commit.ts';
import type { Core } from '../service/core.ts';
import type { RunWork } from '../store.ts';
import { postBackoff } from './attempt.ts';
import { callBack, expireCallback } from './call-back.ts';
import { tellEarlierRounds } from './earlier-rounds.ts';
import { followUp } from './follow-up.ts';
import { repairAfterLostLock } from './lost-lock.ts';
import { channelNamed } from './roster.ts';
import { isRetryTime, send, type StepResult } from './send.ts';
import { announced, giveUp } from './set-aside.ts';
import { readAfterDeadline, readForHeldApproval } from './unread-replies.ts';

type Announce = (event: WebhookEvent, state: ReviewState) => Promise<void>;

/** How soon a job that ran early runs again. A write may move its due time meanwhile. */
const RECHECK = 1000;

/** The jobs that both stores run. Each reads the review afresh, so running one twice does no harm. */
export function createRunner(core: Core, announce: Announce | undefined): RunWork {
  async function step(
    state: ReviewState,
    name: string,
    at: number,
    endTurn?: () => void,
  ): Promise<StepResult> {
    const now = core.now();
    const [kind, suffix] = name.split('_');
    if (at > now && kind !== 'deliver') return Math.min(at, now + RECHECK);
    if (kind === 'deadline') return stateAfter(core, state, { type: 'check-deadline' });
    if (kind === 'await-report') return stateAfter(core, state, { type: 'check-report' });
    if (kind === 'send' && core.outbound) return sendApproved(core, core.outbound, state);
    if (kind === 'tell-sender' && core.outbound) return tellSender(core, core.outbound, state);
    if (kind === 'tell-earlier') return tellEarlierRounds(core, state);
    if (kind === 'announce') return runAnnounce('review.ended', state, now - at);
    if (kind === 'announce-action') return runAnnounce('review.acted', state, now - at);
    if (kind === 'callback') return callBack(core, state, now - at);
    if (kind === 'give-up-callback') return expireCallback(core, state);

    const number = Number(suffix);
    const delivery = state.deliveries[number] as Delivery;
    const next = kind === 'deliver' ? nextStep(state, delivery) : kind;
    // A read of replies only waits for its channel, so it must not keep other jobs waiting.
    if (next === 'hear' || next === 'catch-up') endTurn?.();
    if (kind === 'hear') return readForHeldApproval(core, channelOf(delivery), state, number);
    // Nothing new goes out past the deadline. The deadline job is about to drop this work.
    if (isOverdue(state, now) && (kind !== 'deliver' || next === 'present')) return now + RECHECK;
    if (kind !== 'deliver' && core.nextWorkingTime(now) > now) return core.nextWorkingTime(now);
    if (kind === 'escalate') return stateAfter(core, state, { type: 'escalate' });

    const channel = channelOf(delivery);
    if (kind === 'remind') return followUp(core, channel, state, number, kind);
    if (next === 'catch-up') return readAfterDeadline(core, channel, state, number);
    const act = (): Promise<StepResult> =>
      next === 'present'
        ? send(core, channel, state, number)
        : followUp(core, channel, state, number, next as 'recover' | 'update');
    const draws = next === 'present' || next === 'update';
    return draws && channel.recover ? repairAfterLostLock(core, state, number, act) : act();
  }

  function channelOf(delivery: Delivery): Channel {
    const channel = channelNamed(core, delivery.channel);
    if (!channel) throw new Error(`This process has no channel named ${delivery.channel}.`);
    return channel;
  }

  async function runAnnounce(
    event: WebhookEvent,
    state: ReviewState,
    failingFor: number,
  ): Promise<StepResult> {
    const now = core.now();
    try {
      await announce?.(event, state);
    } catch (error) {
      core.log.warn({ review: state.id, cause: messageOf(error) }, 'webhook failed');
      if (failingFor < RETRY_FOR) return now + postBackoff(failingFor);
    }
    return stateAfter(core, state, announced(event, state));
  }

  return async (id, name, { known, setAside = false, endTurn } = {}) => {
    if (setAside)
      core.log.error({ review: id, job: name }, 'a job kept crashing its process and is set aside');
    let state = known ?? (await core.store.read(id));
    while (state) {
      const work = dueWork(state).find((one) => one.name === name);
      if (!work) break;
      const givenUp: ReviewState | undefined = setAside ? await giveUp(core, state, name) : undefined;
      const result: StepResult = givenUp ?? (await step(state, name, work.at, endTurn));
      if (isRetryTime(result)) return result;
      if (result.version === state.version) return core.now() + RECHECK;
      state = result;
    }
    return undefined;
  };
}
