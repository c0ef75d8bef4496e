import { StoreUnavailableError } from '../errors.ts';
import type { ReviewState } from '../review/state.ts';
import { notFound } from './commit.ts';
import type { Core } from './core.ts';

/** Waits also poll, in case a notification is lost on a connection that looks alive. */
const SLOW_POLL = 10_000;
const OUTAGE_POLL = 500;

interface Waiter {
  /** Wakes on every change, not only on the end. */
  eager: boolean;
  wake(state?: ReviewState): void;
}

export interface Waiting {
  /** Resolves with the first version that is `done`; by default, that has ended. A store outage is retried for the delivery window. */
  until(
    id: string,
    options?: { signal?: AbortSignal | undefined; done?: (state: ReviewState) => boolean },
  ): Promise<ReviewState>;
  /** Rejects every wait. */
  stop(): void;
}

/** All waits share one subscription. */
export function createWaiting(core: Core): Waiting {
  const waiters = new Map<string, Set<Waiter>>();
  const stopped = new Set<() => void>();
  let closed = false;
  let subscription: Promise<() => void> | undefined;

  core.listeners.add((state) => {
    for (const waiter of waiters.get(state.id) ?? []) waiter.wake(state);
  });

  function subscribe(): Promise<unknown> {
    subscription ??= core.store
      .watch((change) => {
        const concerned = change
          ? [...(waiters.get(change.id) ?? [])]
          : [...waiters.values()].flatMap((set) => [...set]);
        for (const waiter of concerned) if (!change || change.ended || waiter.eager) waiter.wake();
      })
      .catch((error: unknown) => {
        subscription = undefined;
        throw error;
      });
    return subscription;
  }

  const until: Waiting['until'] = async (id, { signal, done } = {}) => {
    await subscribe();
    signal?.throwIfAborted();
    let resolve: (state: ReviewState) => void;
    let reject: (error: unknown) => void;
    const promise = new Promise<ReviewState>((...settlers) => ([resolve, reject] = settlers));
    let timer: NodeJS.Timeout | undefined;
    let downSince: number | undefined;
    let finished = false;

    function consider(state: ReviewState | undefined): void {
      if (!state) reject(notFound(id));
      else if (done ? done(state) : state.status !== 'pending') resolve(state);
    }

    async function look(): Promise<void> {
      try {
        consider(await core.store.read(id));
        downSince = undefined;
      } catch (error) {
        downSince ??= core.now();
        if (!(error instanceof StoreUnavailableError) || core.now() - downSince >= core.policy.deliveryWindow)
          reject(error);
      }
      clearTimeout(timer);
      if (!finished)
        timer = setTimeout(() => void look(), downSince ? OUTAGE_POLL : SLOW_POLL * (0.5 + Math.random()));
    }

    const waiter: Waiter = {
      eager: done !== undefined,
      wake: (state) => (state ? consider(state) : void look()),
    };
    const abort = (): void => reject(signal?.reason);
    const stop = (): void =>
      reject(new StoreUnavailableError(`The gate was closed. Review ${id} goes on: wait for it again.`));
    const group = waiters.get(id) ?? new Set();
    waiters.set(id, group.add(waiter));
    stopped.add(stop);
    signal?.addEventListener('abort', abort);
    if (closed) stop();
    else void look();
    try {
      return await promise;
    } finally {
      finished = true;
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      stopped.delete(stop);
      group.delete(waiter);
      if (group.size === 0) waiters.delete(id);
    }
  };

  return {
    until,
    stop() {
      closed = true;
      for (const stop of stopped) stop();
    },
  };
}
