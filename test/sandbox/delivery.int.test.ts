import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { openSandbox } from './setup.ts';

/** An app that answers with these statuses in turn. 0 cuts the connection. */
async function answering(...statuses: number[]) {
  const reasons: unknown[] = [];
  const server = createServer((request, response) => {
    reasons.push(request.headers['x-slack-retry-reason']);
    const status = statuses.shift() ?? 200;
    if (status === 0) request.socket.destroy();
    else response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const requestUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return {
    ...(await openSandbox({ mode: 'http', requestUrl, timing: { eventRetryMs: [0, 0, 0] } })),
    reasons,
  };
}

test('only HTTP 200 acknowledges what a person did', async () => {
  const { ana } = await answering(202, 200);

  await expect(ana.command('/gate')).rejects.toThrow('HTTP 202');
  await expect(ana.command('/gate')).resolves.toBeUndefined();
});

test('a retried event says why the last try failed', async () => {
  const { ana, reasons } = await answering(500, 0, 200);

  await ana.say('outreach-review', 'Hi');

  await expect.poll(() => reasons).toEqual([undefined, 'http_error', 'connection_failed']);
});
