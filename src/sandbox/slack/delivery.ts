import { createHmac, randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { timerMs } from '../changes.ts';
import type { Channel } from './directory.ts';
import type { FaultState } from './faults.ts';
import { isExternallyShared } from './methods/conversations.ts';
import { parseJson } from './parse-json.ts';
import { APP } from './settings.ts';
import type { Sockets } from './sockets.ts';
import { recordViolation, type Workspace } from './workspace.ts';

type Payload = Record<string, unknown>;
type Kind = 'interactive' | 'slash_commands' | 'events_api';

export interface Route {
  /** Which open socket gets it, oldest first. By default they take turns. */
  socket?: number | undefined;
}

/** Which retry of an event this is, and why the previous attempt failed. */
interface Retry {
  number: number;
  reason: string;
}

/** A failed attempt. Slack sends `reason` with the retry. */
class AttemptError extends Error {
  readonly reason: string;

  constructor(reason: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}

export interface Delivery {
  /** Resolves with the body of the acknowledgement. As in Slack, it is tried once. */
  interact(kind: Kind, payload: Payload, route?: Route): Promise<unknown>;
  emit(event: Payload, channel?: Channel): void;
  /** Resolves once the first try of each event so far has been acknowledged or has failed. */
  settled(): Promise<void>;
  close(): void;
}

export function createDelivery(workspace: Workspace, sockets: Sockets, faults: FaultState): Delivery {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const underway = new Set<AbortController>();
  const firstTries = new Set<Promise<unknown>>();

  async function send(kind: Kind, payload: Payload, retry?: Retry, route?: Route): Promise<unknown> {
    closing.signal.throwIfAborted();
    if (faults.outage) throw new Error('Slack is down');
    const attempt = new AbortController();
    const { ackMs } = workspace.timing;
    const timer = setTimeout(() => {
      const what = kind === 'interactive' ? String(payload.type) : kind;
      recordViolation(workspace, 'late-ack', `The app did not acknowledge ${what} within ${ackMs} ms.`);
      attempt.abort(new Error(`no acknowledgement within ${ackMs} ms`));
    }, timerMs(ackMs));
    underway.add(attempt);
    try {
      if (workspace.mode === 'http')
        return await post(workspace.requestUrl, kind, payload, retry, attempt.signal);
      const retries = kind === 'events_api' && {
        retry_attempt: retry?.number ?? 0,
        retry_reason: retry ? 'timeout' : '',
      };
      const envelope = { type: kind, payload, accepts_response_payload: kind !== 'events_api', ...retries };
      return await sockets.send(envelope, attempt.signal, route?.socket);
    } finally {
      clearTimeout(timer);
      underway.delete(attempt);
    }
  }

  async function deliverEvent(payload: Payload, repeat: boolean): Promise<void> {
    let reason = 'http_timeout';
    const attempt = (number: number): Promise<boolean> =>
      send('events_api', payload, number > 0 ? { number, reason } : undefined).then(
        () => true,
        (error: unknown) => {
          reason = error instanceof AttemptError ? error.reason : 'http_timeout';
          return false;
        },
      );
    const first = attempt(0).then((acked) => (acked && repeat ? attempt(1) : acked));
    firstTries.add(first);
    const acked = await first;
    firstTries.delete(first);
    if (acked) return;
    for (const [index, wait] of workspace.timing.eventRetryMs.entries()) {
      await delay(timerMs(wait), undefined, { signal: closing.signal, ref: false });
      if (await attempt(index + 1)) return;
    }
  }

  return {
    async interact(kind, payload, route) {
      try {
        return await send(kind, payload, undefined, route);
      } catch (cause) {
        throw new Error(`The app did not answer: ${(cause as Error).message}.`, { cause });
      }
    },
    emit(event, channel) {
      if (faults.eventsToDrop-- > 0) return;
      const payload = {
        type: 'event_callback',
        team_id: APP.teamId,
        api_app_id: APP.id,
        event_id: `Ev${randomBytes(6).toString('hex').toUpperCase()}`,
        event_time: Math.floor(Date.now() / 1000),
        authorizations: [
          { team_id: APP.teamId, user_id: APP.userId, is_bot: true, is_enterprise_install: false },
        ],
        is_ext_shared_channel: channel !== undefined && isExternallyShared(workspace, channel),
        event,
      };
      // It rejects only when the sandbox closes between retries.
      deliverEvent(payload, faults.eventsToRepeat-- > 0).catch(() => {});
    },
    async settled() {
      await Promise.all(firstTries);
    },
    close() {
      closing.abort(new Error('the sandbox is closed'));
      for (const attempt of underway) attempt.abort(closing.signal.reason);
    },
  };
}

async function post(
  url: string | undefined,
  kind: Kind,
  payload: Payload,
  retry: Retry | undefined,
  signal: AbortSignal,
): Promise<unknown> {
  if (!url) throw new Error('no request URL is set');
  const fields =
    kind === 'interactive' ? { payload: JSON.stringify(payload) } : (payload as Record<string, string>);
  const body = kind === 'events_api' ? JSON.stringify(payload) : new URLSearchParams(fields).toString();
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac('sha256', APP.signingSecret).update(`v0:${timestamp}:${body}`).digest('hex');
  const headers = {
    'content-type': kind === 'events_api' ? 'application/json' : 'application/x-www-form-urlencoded',
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': `v0=${signature}`,
    // No keep-alive: the app may have restarted, and a click is never retried.
    connection: 'close',
    ...(retry && { 'x-slack-retry-num': String(retry.number), 'x-slack-retry-reason': retry.reason }),
  };
  const response = await fetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' }).catch(
    (cause: unknown) => {
      signal.throwIfAborted();
      throw new AttemptError('connection_failed', `the connection to ${url} failed`, { cause });
    },
  );
  const answer = await response.text();
  const acknowledged = kind === 'events_api' ? response.ok : response.status === 200;
  if (!acknowledged) throw new AttemptError('http_error', `${url} gave HTTP ${response.status}`);
  return answer === '' ? undefined : parseJson(answer);
}
