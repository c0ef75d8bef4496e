import { expect, test } from 'vitest';
import { z } from 'zod';
import { guard } from '../../src/index.ts';
import { freePort } from '../support/free-port.ts';
import { deskChannel, startGate } from '../support/gate.ts';
import { scratchFolder } from '../support/scratch.ts';
import { API_KEY, startService } from '../support/service.ts';
import { draft, startApi } from './described-api.ts';
import { lossyProxy, serveLocally, withoutSchemas } from './local-server.ts';

test('an open and a claim whose answers are lost count once, and a rate limit does not end a wait', async () => {
  const service = await startApi();
  const { url, counts } = await lossyProxy(service.url);
  const gate = service.client({ url, deliveryWindow: '1ms' });
  const asking = gate.humanGate(draft, 'all', 'desk:a');
  await expect.poll(() => counts.polls).toBe(2);
  await service.people.answer(await service.people.next(), 'ana', { verdict: 'approve' });
  const { reviewId } = await asking;

  expect(await gate.claim(reviewId!, draft)).toHaveProperty('claimedAt');
  await expect(gate.claim(reviewId!, draft)).rejects.toMatchObject({ code: 'already-claimed' });
  expect((await gate.list()).items).toHaveLength(1);
  expect(counts.posts).toBe(6);
});

test('a wait rides out a restart, unless the outage outlasts the delivery window', async () => {
  const people = deskChannel();
  const config = { port: await freePort(), dataDir: scratchFolder(), channels: [people.channel] };
  const first = await startService(config);
  const { url, counts } = await lossyProxy(first.url);
  const patient = first.client({ url }).humanGate(draft, 'all', 'desk:a');
  const view = await people.next();
  await expect.poll(() => counts.polls).toBe(2);
  const hasty = first
    .client({ url, deliveryWindow: '200ms' })
    .wait(view.id)
    .catch((error) => error);
  await expect.poll(() => counts.polls).toBe(3);

  await first.runtime.close();
  expect(await hasty).toMatchObject({ code: 'store-unavailable', message: expect.stringContaining(view.id) });
  await startService(config);
  await people.answer(view, 'ana', { verdict: 'approve' });
  expect(await patient).toMatchObject({ approved: true });
});

test('a service that is down at the start is an error, however long the delivery window', async () => {
  const gate = startGate({
    url: `http://127.0.0.1:${await freePort()}`,
    apiKey: API_KEY,
    deliveryWindow: '1d',
  });
  const calls = await Promise.allSettled([gate.humanGate(draft, 'all', 'inbox'), gate.wait('abc')]);
  for (const call of calls)
    expect(call).toMatchObject({
      reason: { code: 'store-unavailable', message: expect.stringContaining('ECONNREFUSED') },
    });
});

test.each([200, 302, 404])('a URL where something else answers %i is a broken setting', async (status) => {
  let requests = 0;
  const url = await serveLocally((_request, _body, response) => {
    requests++;
    response.writeHead(status, { Location: '/login' }).end('{"approved":true}');
  });
  await expect(startGate({ url, apiKey: API_KEY }).humanGate(draft, 'all', 'inbox')).rejects.toMatchObject({
    code: 'invalid-config',
  });
  expect(requests).toBe(1);
});

test("a proxy's JSON error of another shape is reported as the outage that it is", async () => {
  const url = await serveLocally((_request, _body, response) =>
    response.writeHead(429).end('{"detail":[1]}'),
  );
  await expect(startGate({ url, apiKey: API_KEY, deliveryWindow: '1ms' }).list()).rejects.toMatchObject({
    code: 'store-unavailable',
    message: expect.stringContaining('HTTP 429'),
  });
});

test('closing the gate ends its waits', async () => {
  const { client, people } = await startApi();
  const gate = client();
  const asking = gate.humanGate(draft, 'all', 'desk:a').catch((error) => error);
  await people.next();
  await gate.close();
  expect(await asking).toMatchObject({ code: 'store-unavailable' });
});

test('a schema and links reach the service as they were written', async () => {
  const { client, people } = await startApi();
  const schema = { default: null, properties: { note: { const: null } } };
  const links = [{ label: 'Ticket', url: 'https://help.example/42' }];
  await client().open({ note: null }, 'all', 'desk:a', { schema, links });
  expect(await people.next()).toMatchObject({ schema, links });
});

test("a tool's own schema is left out for a service that does not know the option", async () => {
  const { client, people, url } = await startApi();
  const options = { gate: client({ url: await withoutSchemas(url) }), channel: 'desk:a', name: 'pay' };
  const pay = z.function({ input: [z.object({ amount: z.number() })] }).implement(() => 'Paid');
  const paying = guard(pay, options)({ amount: 5 });
  await people.answer(await people.next(), 'ana', { verdict: 'approve' });
  expect(await paying).toBe('Paid');
  await expect(guard(pay, { ...options, schema: {} })({ amount: 5 })).rejects.toThrow('Unrecognized key');
});
