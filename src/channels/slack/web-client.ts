import { LogLevel, WebClient, type Logger, type WebClientOptions } from '@slack/web-api';
import type { Dispatcher } from 'undici';
import { withSignal } from '../../gate/time/timeout.ts';

const CALL_TIMEOUT = 10_000;
const UPLOAD_TIMEOUT = 100_000;
const DEFAULT_RETRY_SECONDS = 5;

/** Silences Slack's libraries, which would print payloads. The errors that they throw still reach the gate's log. */
export const NO_LOGGER: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

/** Where Slack is, and the proxy that leads there. */
export interface Route {
  apiUrl: string;
  dispatcher: Dispatcher | undefined;
}

/** The client's own retries are off: they would repeat a post whose answer was lost. */
export function clientOptions({ apiUrl, dispatcher }: Route, stopped: AbortSignal): WebClientOptions {
  const pausedUntil = new Map<string, number>();
  const tooMany = (seconds: number): Response =>
    new Response(null, { status: 429, headers: { 'retry-after': String(seconds) } });

  /** After a 429, calls to that method (for posts, to that channel) fail locally until `Retry-After` has passed. */
  async function fetchWithinRateLimit(url: string | URL, init: RequestInit = {}): Promise<Response> {
    const posts = String(url).endsWith('chat.postMessage') && typeof init.body === 'string';
    const bucket = posts ? `post ${new URLSearchParams(init.body as string).get('channel')}` : String(url);
    const wait = (pausedUntil.get(bucket) ?? 0) - performance.now();
    if (wait > 0) return tooMany(Math.ceil(wait / 1000));

    const limit = String(url).startsWith(new URL(apiUrl).href) ? CALL_TIMEOUT : UPLOAD_TIMEOUT;
    const response = await withSignal({ signals: [stopped], limit }, async (signal) => {
      const head = await fetch(url, { ...init, signal, dispatcher } as RequestInit);
      // The body is read here, so that the time limit covers it.
      return new Response(head.body && (await head.arrayBuffer()), head);
    });
    if (response.status !== 429) return response;
    const seconds = Math.max(
      1,
      Math.ceil(Number(response.headers.get('retry-after'))) || DEFAULT_RETRY_SECONDS,
    );
    pausedUntil.set(bucket, performance.now() + seconds * 1000);
    return tooMany(seconds);
  }

  return {
    slackApiUrl: apiUrl,
    logger: NO_LOGGER,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    fetch: fetchWithinRateLimit as NonNullable<WebClientOptions['fetch']>,
  };
}

export function createWebClient(token: string, route: Route, stopped: AbortSignal): WebClient {
  return new WebClient(token, clientOptions(route, stopped));
}

/** Every page of a list, read only as far as the caller goes. */
export async function* pagesOf<Page extends { response_metadata?: { next_cursor?: string } }>(
  read: (paging: { limit: number; cursor?: string }) => Promise<Page>,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  do {
    const page = await read({ limit: 200, ...(cursor && { cursor }) });
    yield page;
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
}
