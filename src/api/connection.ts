import { setMaxListeners } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { parseObject } from '../gate/content/json.ts';
import {
  AlreadyClaimedError,
  InvalidConfigError,
  InvalidRequestError,
  KeyConflictError,
  NotApprovedError,
  ReviewNotFoundError,
  StoreUnavailableError,
  whyFetchFailed,
} from '../gate/errors.ts';
import { RETRY_HEADER } from './protocol.ts';

/** How long a call is retried when the service has never answered, and when it has. */
const FIRST_CONTACT = 3000;
const SHORT_PATIENCE = 15_000;
/** For one attempt, beyond a long poll's own time and a millisecond for each 100 bytes sent. */
const ATTEMPT_LIMIT = 10_000;

const REFUSALS = new Map<unknown, new (message: string) => Error>([
  ['invalid-request', InvalidRequestError],
  ['too-large', InvalidRequestError],
  ['review-not-found', ReviewNotFoundError],
  ['key-conflict', KeyConflictError],
  ['not-approved', NotApprovedError],
  ['already-claimed', AlreadyClaimedError],
]);

export interface Service {
  url: string;
  apiKey: string;
  /** How long a wait rides out an outage, in milliseconds. */
  retryFor: number;
}

export interface Call {
  path: string;
  /** Makes it a POST. */
  body?: object;
  retryId?: string;
  /** Makes it part of a wait: the seconds that the service may hold it. */
  held?: number;
  signal?: AbortSignal | undefined;
}

interface Connection {
  /** Retries passing faults, so every call must be safe to send twice. */
  call<T>(call: Call): Promise<T>;
  close(): void;
}

type Outcome = { value: unknown } | { fault: string; retryAfter?: number };

export function openConnection({ url, apiKey, retryFor: patience }: Service): Connection {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const where = new URL(url).origin;
  let hasAnswered = false;

  async function attempt({ path, body, retryId, held = 0 }: Call, stopped: AbortSignal): Promise<Outcome> {
    const text = body && JSON.stringify(body);
    const limit = new AbortController();
    const cut = (): void => limit.abort();
    const timer = setTimeout(cut, ATTEMPT_LIMIT + held * 1000 + (text?.length ?? 0) / 100);
    stopped.addEventListener('abort', cut);
    let response: Response;
    let answer: string;
    try {
      response = await fetch(`${url}/v1${path}`, {
        headers: {
          Authorization: `Bearer ${apiKey}`,
          'Content-Type': 'application/json',
          ...(retryId && { [RETRY_HEADER]: retryId }),
        },
        ...(text && { method: 'POST', body: text }),
        redirect: 'manual',
        signal: limit.signal,
      });
      answer = await response.text();
    } catch (error) {
      return { fault: whyFetchFailed(error) };
    } finally {
      clearTimeout(timer);
      stopped.removeEventListener('abort', cut);
    }
    return interpret(response, parseObject(answer) ?? {});
  }

  function interpret({ ok, status, headers }: Response, answer: Record<string, unknown>): Outcome {
    const { code } = answer;
    const detail = typeof answer['detail'] === 'string' ? answer['detail'] : `HTTP ${status}`;
    if (ok && ('round' in answer || 'items' in answer)) {
      hasAnswered = true;
      return { value: answer };
    }
    const Refusal = REFUSALS.get(status === 413 ? 'too-large' : code);
    if (Refusal) throw new Refusal(detail);
    if (code === 'unauthorized')
      throw new InvalidConfigError(`HUMAN_GATE_API_KEY is not a key of the service at ${where}.`);
    if (status === 429)
      return { fault: detail, retryAfter: (Number(headers.get('Retry-After')) || 1) * 1000 };
    // While the service restarts, a proxy may answer in its place with anything.
    if (status >= 500 || hasAnswered) return { fault: detail };
    throw new InvalidConfigError(
      `HUMAN_GATE_URL: ${where} answered HTTP ${status}, and not as human-gate serve does. Use the URL that it prints.`,
    );
  }

  async function retrying(call: Call, stopped: AbortSignal): Promise<unknown> {
    const waits = call.held !== undefined;
    let failingSince = call.held ? undefined : performance.now();
    for (;;) {
      stopped.throwIfAborted();
      const outcome = await attempt(call, stopped);
      if ('value' in outcome) return outcome.value;
      const { fault, retryAfter } = outcome;
      // A rate limit is no outage, so it never ends a wait.
      if (retryAfter && waits) failingSince = undefined;
      const failingFor = performance.now() - (failingSince ??= performance.now());
      const short = hasAnswered ? SHORT_PATIENCE : FIRST_CONTACT;
      if (failingFor > (retryAfter || (waits && hasAnswered) ? patience : short)) {
        throw new StoreUnavailableError(
          `The service at ${where} cannot be used: ${fault.replace(/\.$/, '')}. Check that it runs, and HUMAN_GATE_URL.`,
        );
      }
      const delay = retryAfter ?? Math.min(Math.max(failingFor / 4, 100), 1000);
      await pause(delay * (1 + Math.random() / 2), undefined, { signal: stopped });
    }
  }

  return {
    async call<T>(call: Call) {
      const stopped = new AbortController();
      const stop = (): void => stopped.abort();
      const reasons = [closing.signal, ...(call.signal ? [call.signal] : [])];
      for (const reason of reasons) reason.addEventListener('abort', stop);
      if (reasons.some(({ aborted }) => aborted)) stop();
      try {
        return (await retrying(call, stopped.signal)) as T;
      } catch (error) {
        for (const reason of reasons) reason.throwIfAborted();
        throw error;
      } finally {
        for (const reason of reasons) reason.removeEventListener('abort', stop);
      }
    },
    close: () => closing.abort(new StoreUnavailableError('The gate was closed.')),
  };
}
