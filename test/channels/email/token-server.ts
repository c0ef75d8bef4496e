import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** An OAuth2 token endpoint that gives these answers in turn. */
export async function startTokenServer(...answers: { status?: number; [field: string]: unknown }[]) {
  const requests: Record<string, string>[] = [];
  const server = createServer((request, response) => {
    void text(request).then((form) => {
      const { status = 200, ...answer } = answers[requests.length] ?? { status: 500 };
      requests.push(Object.fromEntries(new URLSearchParams(form)));
      response.writeHead(status, { connection: 'close' }).end(JSON.stringify(answer));
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return { tokenUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/token`, requests };
}
