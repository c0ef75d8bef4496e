import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A loopback server, closed when the test ends. Resolves with its URL. */
export async function serveLocally(
  handle: (request: IncomingMessage, body: string, response: ServerResponse) => unknown,
) {
  const server = createServer((request, response) => {
    text(request)
      .then((body) => handle(request, body, response))
      .catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function forward(target: string, { method = 'GET', url = '', headers }: IncomingMessage, body: string) {
  const passed = Object.entries(headers).filter(([name]) => name === 'authorization' || name === 'retry-id');
  const answer = await fetch(target + url, {
    method,
    headers: passed as [string, string][],
    ...(body && { body }),
  });
  return { status: answer.status, answered: await answer.text() };
}

/** Passes every request on, but loses the answer to every other POST and refuses the first long poll with a 429. */
export async function lossyProxy(target: string) {
  const counts = { posts: 0, polls: 0 };
  const url = await serveLocally(async (request, body, response) => {
    if (request.url?.includes('wait=') && counts.polls++ === 0)
      return response.writeHead(429, { 'Retry-After': '1' }).end();
    const { status, answered } = await forward(target, request, body);
    return request.method === 'POST' && counts.posts++ % 2 === 0
      ? response.destroy()
      : response.writeHead(status).end(answered);
  });
  return { url, counts };
}

/** Makes the service lack the route for reports, as the first release does. */
export const withoutReports = (target: string) =>
  serveLocally(async (request, body, response) => {
    request.url = request.url?.replace(/\/report$/, '/missing');
    const { status, answered } = await forward(target, request, body);
    response.writeHead(status).end(answered.replace(/,"claimId":"[^"]*"/, ''));
  });

/** Makes the service refuse `toolCall` as an unknown option, as one from before schemas does. */
export const withoutSchemas = (target: string) =>
  serveLocally(async (request, body, response) => {
    const { status, answered } = await forward(target, request, body.replace('"toolCall":', '"unknown":'));
    response.writeHead(status).end(answered);
  });
