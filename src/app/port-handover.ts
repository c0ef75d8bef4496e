// How `serve` gets its port from a local gate, such as a waiting `ask`, that took it while `serve` was down.
import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import type { Records } from '../gate/store.ts';

const ANSWER_WITHIN = 5000;

const recordOf = (token: string): string => `port-handover:${token}`;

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

/** The token is put in the store first, so only a process that can write there is obeyed. */
export async function askForPort(url: string, records: Records): Promise<void> {
  const token = randomUUID();
  await records.put(recordOf(token), '', { ttl: 2 * ANSWER_WITHIN });
  await statusOf(`${url}/handover/${token}`, 'POST');
  await records.delete(recordOf(token));
}

/** For a local gate. The port is free by the time that `askForPort` has its answer. */
export function handoverRoutes(records: Records, leavePort: () => void): Hono {
  return new Hono().post('/handover/:token{[\\da-f-]{36}}', async (context) => {
    if ((await records.get(recordOf(context.req.param('token')))) === undefined) return context.notFound();
    leavePort();
    return context.body(null, 204);
  });
}
