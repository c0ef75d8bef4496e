import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { SocketModeReceiver, type App } from '@slack/bolt';
import { z } from 'zod';
import { appTokenAdvice } from '../../channels/slack/check.ts';
import { faultOf, rateLimitWait } from '../../channels/slack/faults.ts';
import { clientOptions, NO_LOGGER } from '../../channels/slack/web-client.ts';
import type { Workspace } from '../../channels/slack/workspace.ts';
import { parseJson } from '../../gate/content/json.ts';
import { messageOf } from '../../gate/errors.ts';
import { TIMED_OUT, withTimeout } from '../../gate/time/timeout.ts';

/** Slack allows an app ten sockets. Each store opens two, however many processes it has, so that one can fail. */
const LEASES = ['slack-socket-1', 'slack-socket-2'];
const LEASE = 9000;
const RENEWAL = LEASE / 3;
const HELLO_WITHIN = 15_000;
const LONGEST_PAUSE = 30_000;
/** Slack closes a socket about 10 s after it has asked for a new one. */
const OVERLAP = 15_000;
const Refresh = z.object({ type: z.literal('disconnect'), reason: z.enum(['warning', 'refresh_requested']) });

export interface Socket {
  /** Resolves once the first attempt has ended, however it did. */
  tried: Promise<void>;
  state(): 'connected' | 'connecting' | 'standing by';
  /** Set while Slack refuses the app token. */
  refusal(): string | undefined;
  close(): Promise<void>;
}

/** By default the client disconnects as soon as Slack asks for a new socket, and a click in that gap is lost. */
function divertRefresh(client: SocketModeReceiver['client'], onRefresh: () => void): void {
  const listeners = client.listeners('ws_message');
  client.removeAllListeners('ws_message').on('ws_message', (data: unknown, ...more: unknown[]) => {
    const message = parseJson(String(data));
    if (Refresh.safeParse(message).success) onRefresh();
    else if (message !== undefined) for (const listener of listeners) listener(data, ...more);
  });
}

/** Bolt's own reconnection ends the process when it fails, so each connection is a new receiver, opened from here. */
export function keepSocket(app: App, workspace: Workspace, appToken: string, onConnect: () => void): Socket {
  const { desk, log, route } = workspace;
  const holder = randomUUID();
  const closing = new AbortController();
  const { signal } = closing;
  let heldLease: string | undefined;
  let state: ReturnType<Socket['state']> = 'connecting';
  let refusal: string | undefined;
  const retiring = new Set<Promise<void>>();
  let onTried = (): void => {};
  const tried = new Promise<void>((resolve) => (onTried = resolve));
  const closed = once(signal, 'abort');

  /** The socket stays open while the store is down, so that people who click are told of the outage. */
  async function holdLease(): Promise<boolean> {
    try {
      for (const name of heldLease ? [heldLease] : LEASES) {
        heldLease = (await desk.lease(name, holder, LEASE)) ? name : undefined;
        if (heldLease) break;
      }
    } catch (error) {
      log.warn({ cause: messageOf(error) }, 'Slack socket lease failed');
    }
    return heldLease !== undefined;
  }

  async function connectUntilDropped(): Promise<void> {
    const receiver = new SocketModeReceiver({
      appToken,
      dispatcher: route.dispatcher,
      logger: NO_LOGGER,
      autoReconnectEnabled: false,
      installerOptions: { clientOptions: clientOptions(route, signal) },
      processEventErrorHandler: async () => false,
    });
    receiver.init(app);
    const { client } = receiver;
    let down = false;
    let refreshed = false;
    let wake = (): void => {};
    client.once('disconnected', () => {
      down = true;
      wake();
    });
    divertRefresh(client, () => {
      refreshed = true;
      wake();
    });
    const inUse = (): boolean => !down && !refreshed && !signal.aborted;
    const rest = (limit: number): Promise<unknown> =>
      withTimeout(limit, new Promise<void>((resolve) => (wake = resolve)));
    const onClose = (): void => wake();
    signal.addEventListener('abort', onClose);

    /** After a refresh the old socket keeps receiving events beside the new one, until Slack closes it. */
    async function retire(): Promise<void> {
      const until = performance.now() + (refreshed ? OVERLAP : 0);
      while (!down && !signal.aborted && performance.now() < until) await rest(until - performance.now());
      signal.removeEventListener('abort', onClose);
      if (!down) await withTimeout(1000, client.disconnect());
    }

    try {
      if ((await withTimeout(HELLO_WITHIN, Promise.race([client.start(), closed]))) === TIMED_OUT)
        throw new Error('No hello.');
      if (signal.aborted) return;
      [state, refusal] = ['connected', undefined];
      onTried();
      onConnect();
      while (inUse() && (await holdLease())) if (inUse()) await rest(RENEWAL);
    } finally {
      state = 'connecting';
      const retired: Promise<void> = retire().finally(() => retiring.delete(retired));
      retiring.add(retired);
    }
  }

  async function run(): Promise<void> {
    for (let failures = 0; !signal.aborted;) {
      const began = performance.now();
      let pause = RENEWAL;
      try {
        if (await holdLease()) {
          await connectUntilDropped();
          // A connection that is dropped at once counts as a failure, so that it is not reopened in a tight loop.
          failures = performance.now() - began < 1000 ? failures + 1 : 0;
          pause = Math.min(100 * (2 ** failures - 1), LONGEST_PAUSE);
        } else state = 'standing by';
      } catch (error) {
        refusal = appTokenAdvice(error);
        const cause = refusal ?? (error ? messageOf(faultOf(error, 'Slack')) : 'It closed before its hello.');
        if (!signal.aborted) log.warn({ cause }, 'Slack socket failed');
        pause = rateLimitWait(error) ?? Math.min(250 * 2 ** failures++, LONGEST_PAUSE);
      }
      onTried();
      await delay(pause, undefined, { signal }).catch(() => {});
    }
    await Promise.all(retiring);
    if (heldLease) await desk.lease(heldLease, holder, 0).catch(() => {});
  }

  const running = run();
  return {
    tried,
    state: () => state,
    refusal: () => refusal,
    async close() {
      closing.abort();
      await running;
    },
  };
}
