import { setTimeout as delay } from 'node:timers/promises';
import pRetry from 'p-retry';
import type { Channel } from '../channel.ts';
import { DeliveryFault, StoreUnavailableError } from '../errors.ts';
import { causeOf } from '../review/redact-tokens.ts';
import type { Delivery, ReviewState } from '../review/state.ts';
import type { Submission, Unread } from '../review/submission.ts';
import { viewOf } from '../review/view.ts';
import { stateAfter } from '../service/commit.ts';
import type { Core } from '../service/core.ts';
import { withTimeout, TIMED_OUT } from '../time/timeout.ts';
import { attemptWithin, backoff } from './attempt.ts';
import { channelNamed } from './roster.ts';
import type { StepResult } from './send.ts';

/** How long a person waits for replies to be read. After that their approval is held, and the queue reads on. */
const READ_WITHIN = 5000;
const BETWEEN_TRIES = 200;
/** Between a job's tries. It has only one delivery window, so it must not wait much of that away. */
const LONGEST_PAUSE = 5000;

/** The deliveries that may have unread replies, with their channel if this process has it. */
export function readableDeliveries(
  core: Core,
  state: ReviewState,
): { delivery: number; channel?: Channel }[] {
  return state.deliveries.flatMap(({ channel: name, status, stray, receipt, listens }, delivery) => {
    // People can answer a message that is not on record yet, or that was confirmed only after the deadline.
    const mayBeOut = status === 'sending' && (stray || receipt !== undefined);
    if (status !== 'delivered' && !mayBeOut) return [];
    const channel = channelNamed(core, name);
    if (channel) return channel.hearRefusals ? [{ delivery, channel }] : [];
    return listens ? [{ delivery }] : [];
  });
}

/** Reads replies before an approval, so that an earlier "no" wins even if its event was late or lost. Gives what is left. */
export async function readBeforeApproval(
  core: Core,
  state: ReviewState,
  { stampedAt }: Submission,
): Promise<Unread[]> {
  // Reading gets at most half of the time left, so that it does not make the approval late.
  const lastChance = (stampedAt === undefined ? state.deadline : state.closingUntil) ?? Infinity;
  const limit = Math.min(READ_WITHIN, (lastChance - core.now()) / 2);
  const reads = readableDeliveries(core, state).map(async ({ delivery, channel }): Promise<Unread[]> => {
    if (!channel) return [{ delivery }];
    const view = viewOf(state, delivery, core.policy, core.now());
    try {
      await readWithin(limit, async () => channel.hearRefusals?.(view));
      return [];
    } catch (error) {
      const { permanent, message } = faultOf(core, state, channel, error);
      return [{ delivery, outage: permanent ? message : undefined }];
    }
  });
  return (await Promise.all(reads)).flat();
}

/** The job that reads for a held approval. */
export async function readForHeldApproval(
  core: Core,
  channel: Channel,
  state: ReviewState,
  delivery: number,
): Promise<StepResult> {
  const { command = '', since = 0 } = state.unread ?? {};
  const read = await tryReading(core, channel, state, {
    delivery,
    method: 'hearRefusals',
    wantedSince: since,
  });
  return typeof read === 'number' ? read : stateAfter(core, state, { type: 'heard', command, ...read });
}

/** The last read, for replies that came before the deadline. */
export async function readAfterDeadline(
  core: Core,
  channel: Channel,
  state: ReviewState,
  delivery: number,
): Promise<StepResult> {
  const wantedSince = state.deadline ?? 0;
  const read = await tryReading(core, channel, state, { delivery, method: 'catchUp', wantedSince });
  return typeof read === 'number' ? read : stateAfter(core, state, { type: 'caught-up', delivery });
}

/**
 * Gives the time of the next try, unless the replies are read or the channel is out. A rate limit is waited out. An
 * outage is a permanent error, or failures for a whole delivery window from the first one.
 */
async function tryReading(
  core: Core,
  channel: Channel,
  state: ReviewState,
  {
    delivery,
    method,
    wantedSince,
  }: { delivery: number; method: 'hearRefusals' | 'catchUp'; wantedSince: number },
): Promise<number | Unread> {
  const startedAt = core.now();
  const view = viewOf(state, delivery, core.policy, startedAt);
  try {
    await attemptWithin(core, async () => channel[method]?.(view));
    return { delivery };
  } catch (error) {
    const { permanent, retryAfter, message } = faultOf(core, state, channel, error);
    const now = core.now();
    const { unreadableSince: known } = state.deliveries[delivery] as Delivery;
    // A failure from before this read was wanted says nothing about the time in between.
    const since = known !== undefined && known >= wantedSince ? known : startedAt;
    const givesUpAt = since + core.policy.deliveryWindow;
    if (retryAfter === undefined && (permanent || now >= givesUpAt)) return { delivery, outage: message };
    const failing = retryAfter === undefined ? since : undefined;
    if (failing !== known) await stateAfter(core, state, { type: 'read-failed', delivery, since: failing });
    return retryAfter === undefined
      ? Math.min(now + backoff(now - since, LONGEST_PAUSE), givesUpAt)
      : now + retryAfter;
  }
}

function faultOf(
  { log }: Core,
  { id }: ReviewState,
  { name }: Channel,
  error: unknown,
): Pick<DeliveryFault, 'permanent' | 'retryAfter' | 'message'> {
  if (error instanceof StoreUnavailableError) throw error;
  const message = causeOf(error);
  log.warn({ review: id, channel: name, cause: message }, 'replies could not be read');
  const { permanent, retryAfter } = error instanceof DeliveryFault ? error : new DeliveryFault(message);
  return { permanent: permanent && retryAfter === undefined, retryAfter, message };
}

function readWithin(limit: number, read: () => Promise<void>): Promise<void> {
  const until = performance.now() + limit;
  async function attempt(): Promise<void> {
    if ((await withTimeout(until - performance.now(), read())) === TIMED_OUT)
      throw new Error('It did not answer.');
  }
  return pRetry(attempt, {
    retries: Infinity,
    minTimeout: 0,
    shouldRetry({ error }) {
      const fault = error instanceof DeliveryFault ? error : undefined;
      const pause = fault?.retryAfter ?? BETWEEN_TRIES;
      return !fault?.permanent && performance.now() + pause < until && delay(pause, true);
    },
  });
}
