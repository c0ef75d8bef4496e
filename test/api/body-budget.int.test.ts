import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, type AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { createBodyBudget } from '../../src/api/body-budget.ts';

const KB = 1024;

/** A server whose paths are `/party/name`. It answers a request when its body is whole, unless it has the name `held`. */
async function startServer(stalledAfter = 600_000) {
  const admitBody = createBodyBudget({ body: 400 * KB, party: 900 * KB, total: 1300 * KB, stalledAfter });
  const seen = { arrived: 0, admitted: [] as string[], patience: [] as unknown[] };
  const server = createServer((incoming, outgoing) => {
    const [, party, name = ''] = incoming.url!.split('/');
    seen.arrived++;
    void admitBody({ incoming, outgoing }, party).then(() => {
      seen.admitted.push(name);
      incoming.on('end', () => seen.patience.push(incoming.socket.timeout));
      incoming.resume().on('end', () => name === 'held' || outgoing.end());
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const open = () =>
    connect((server.address() as AddressInfo).port, '127.0.0.1')
      .on('error', () => {})
      .resume();
  /** Sends only the head, and resolves once the server has it. */
  async function begin(path: string, size: number | 'chunked', socket = open()) {
    const count = seen.arrived + 1;
    const length = size === 'chunked' ? 'Transfer-Encoding: chunked' : `Content-Length: ${size * KB}`;
    socket.write(`POST ${path} HTTP/1.1\r\nHost: gate\r\n${length}\r\n\r\n`);
    await expect.poll(() => seen.arrived).toBe(count);
    return socket;
  }
  return { begin, admitted: seen.admitted, patience: seen.patience };
}

test("bodies wait once their party's bytes or all the bytes are taken, and the smallest goes first", async () => {
  const { begin, admitted } = await startServer();
  const first = await begin('/a/first', 400);
  const second = await begin('/a/second', 'chunked');
  await begin('/a/large', 400);
  await begin('/a/medium', 300);
  await begin('/b/other', 400);
  await begin('/c/over-the-total', 350);
  await begin('/a/small', 64);
  expect(admitted.splice(0)).toEqual(['first', 'second', 'other', 'small']);

  first.write(Buffer.alloc(400 * KB));
  await expect.poll(() => admitted).toEqual(['medium']);
  second.destroy();
  await expect.poll(() => admitted).toEqual(['medium', 'over-the-total']);
});

test('a body that stalls loses its connection and its room', async () => {
  const { begin, admitted } = await startServer(50);
  for (const name of ['one', 'two', 'three']) await begin(`/a/${name}`, 400);
  await expect.poll(() => admitted).toEqual(['one', 'two', 'three']);
});

test('a whole body is not cut off as stalled while the gate works on it', async () => {
  const { begin, patience } = await startServer(60_000);
  (await begin('/a/held', 400)).write(Buffer.alloc(400 * KB));
  await expect.poll(() => patience).toEqual([120_000]);
});

test('a request that is cut off in a pipeline gives its room back', async () => {
  const { begin, admitted } = await startServer();
  (await begin('/a/piped', 400, await begin('/a/held', 0))).destroy();
  await begin('/a/one', 400);
  await begin('/a/two', 400);
  await expect.poll(() => admitted).toEqual(['held', 'piped', 'one', 'two']);
});
