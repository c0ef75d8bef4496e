// How `serve` gets its port from a local gate, such as a waiting `ask`, that took it while `serve` was down.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { Hono } from 'hono';
import { sharedValue } from '../gate/shared-values.ts';
import type { Records } from '../gate/store.ts';

const ANSWER_WITHIN = 5000;

/** `undefined` when no answer came. */
async function statusOf(url: string, method = 'GET'): Promise<number | undefined> {
  const signal = AbortSignal.timeout(ANSWER_WITHIN);
  const response = await fetch(url, { method, signal, redirect: 'manual' }).catch(() => undefined);
  await response?.body?.cancel();
  return response?.status;
}

/** A service refuses a request without a key, and a local gate has no such route. */
export const servesApi = async (url: string): Promise<boolean> =>
  (await statusOf(`${url}/v1/reviews`)) === 401;

/** It takes the store's own secret, which needs no write, so a full store does not keep `serve` from its port. */
async function tokenAt(records: Records, time: string): Promise<string> {
  const key = createHmac('sha256', await sharedValue(records, 'secret'))
    .update('port-handover')
    .digest();
  return createHmac('sha256', key).update(time).digest('hex');
}

export async function askForPort(url: string, records: Records): Promise<void> {
  const time = String(Date.now());
  await statusOf(`${url}/handover/${time}/${await tokenAt(records, time)}`, 'POST');
}

/** For a local gate. The port is free by the time that `askForPort` has its answer. */
export async function handoverRoutes(records: Records, leavePort: () => void): Promise<Hono> {
  // Made while there is room. If there is none, the gate must still listen.
  await sharedValue(records, 'secret').catch(() => {});
  return new Hono().post('/handover/:time{\\d+}/:token{[\\da-f]{64}}', async (context) => {
    const { time, token } = context.req.param();
    const isFresh = Math.abs(Date.now() - Number(time)) < 2 * ANSWER_WITHIN;
    if (!isFresh || !timingSafeEqual(Buffer.from(token), Buffer.from(await tokenAt(records, time))))
      return context.notFound();
    leavePort();
    return context.body(null, 204);
  });
}
