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

/** Passes every request on, but loses the answer to every other POST and refuses the first long poll with a 429. */
export async function lossyProxy(target: string) {
  const counts = { posts: 0, polls: 0 };
  const url = await serveLocally(async ({ method = 'GET', url: path = '', headers }, body, response) => {
    if (path.includes('wait=') && counts.polls++ === 0)
      return response.writeHead(429, { 'Retry-After': '1' }).end();
    const passed = Object.entries(headers).filter(
      ([name]) => name === 'authorization' || name === 'retry-id',
    );
    const answer = await fetch(target + path, {
      method,
      headers: passed as [string, string][],
      ...(body && { body }),
    });
    const answered = await answer.text();
    return method === 'POST' && counts.posts++ % 2 === 0
      ? response.destroy()
      : response.writeHead(answer.status).end(answered);
  });
  return { url, counts };
}
