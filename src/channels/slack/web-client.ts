import { LogLevel, WebClient, type Logger, type WebClientOptions } from '@slack/web-api';

const CALL_TIMEOUT = 10_000;
const UPLOAD_TIMEOUT = 100_000;
const DEFAULT_RETRY_SECONDS = 5;

/** Slack's libraries would print payloads. What matters reaches the gate's log as errors. */
export const NO_LOGGER: Logger = {
  debug() {},
  info() {},
  warn() {},
  error() {},
  setLevel() {},
  setName() {},
  getLevel: () => LogLevel.ERROR,
};

/** The whole answer, unless the time runs out or the gate closes first. */
async function fetchWithin(
  timeout: number,
  stopped: AbortSignal,
  url: string | URL,
  init: RequestInit,
): Promise<Response> {
  stopped.throwIfAborted();
  const request = new AbortController();
  const abort = (): void => request.abort();
  const timer = setTimeout(() => request.abort(new DOMException('No answer.', 'TimeoutError')), timeout);
  stopped.addEventListener('abort', abort);
  try {
    const response = await fetch(url, { ...init, signal: request.signal });
    return new Response(response.body && (await response.arrayBuffer()), response);
  } finally {
    clearTimeout(timer);
    stopped.removeEventListener('abort', abort);
  }
}

/** The client's own retries are off: they would repeat a post whose answer was lost. */
export function clientOptions(apiUrl: string, stopped: AbortSignal): WebClientOptions {
  const pausedUntil = new Map<string, number>();
  const tooMany = (seconds: number): Response =>
    new Response(null, { status: 429, headers: { 'retry-after': String(seconds) } });

  /** After a 429 that method, or for posts that channel, is left alone for as long as Slack asked. */
  async function politeFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
    const posts = String(url).endsWith('chat.postMessage') && typeof init.body === 'string';
    const limit = posts ? `post ${new URLSearchParams(init.body as string).get('channel')}` : String(url);
    const wait = (pausedUntil.get(limit) ?? 0) - performance.now();
    if (wait > 0) return tooMany(Math.ceil(wait / 1000));

    const timeout = String(url).startsWith(new URL(apiUrl).href) ? CALL_TIMEOUT : UPLOAD_TIMEOUT;
    const response = await fetchWithin(timeout, stopped, url, init);
    if (response.status !== 429) return response;
    const seconds = Math.max(
      1,
      Math.ceil(Number(response.headers.get('retry-after'))) || DEFAULT_RETRY_SECONDS,
    );
    pausedUntil.set(limit, performance.now() + seconds * 1000);
    return tooMany(seconds);
  }

  return {
    slackApiUrl: apiUrl,
    logger: NO_LOGGER,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    fetch: politeFetch as NonNullable<WebClientOptions['fetch']>,
  };
}

export function createWebClient(token: string, apiUrl: string, stopped: AbortSignal): WebClient {
  return new WebClient(token, clientOptions(apiUrl, stopped));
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
