import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { watchSiblingProcess } from '../../src/app/sibling-process.ts';
import { freePort } from '../support/free-port.ts';

const OURS = '{"store":"ours"}';

/** A server that gives these answers in turn, and cuts the connection for a null or when they run out. */
async function watching(answers: (string | null)[]) {
  const server = createServer((request, response) => {
    const answer = answers.shift();
    if (answer) response.setHeader('connection', 'close').end(answer);
    else request.socket.destroy();
  });
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const stop = () => new Promise<void>((resolve) => server.close(() => resolve()));
  onTestFinished(stop);
  return { isSibling: watchSiblingProcess(`http://127.0.0.1:${port}`, 'ours'), stop };
}

test('a sibling that fails to answer is still a sibling, until its port is closed', async () => {
  const { isSibling, stop } = await watching([null, OURS, null]);
  expect(await Promise.all([isSibling(), isSibling()])).toEqual([true, true]);
  expect(await isSibling()).toBe(true);
  await stop();
  expect(await isSibling()).toBe(false);
});

test.each(['{"store":"theirs"}', '<html>'])(
  'a server that answers %s is not, whoever was there before',
  async (answer) => {
    const { isSibling } = await watching([OURS, answer]);
    expect([await isSibling(), await isSibling()]).toEqual([true, false]);
  },
);

test('a server that has never answered is not', async () => {
  expect(await (await watching([])).isSibling()).toBe(false);
});
