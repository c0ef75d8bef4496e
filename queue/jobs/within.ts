import { DeliveryFault } from '../../src/gate/delivery-fault.ts';

/** Stops waiting for a channel that hangs, and tells it so through the signal. */
export async function within<T>(limit: number, act: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => {
      reject(new DeliveryFault(`It did not answer within ${Math.round(limit / 1000)} s.`));
      controller.abort();
    }, limit).unref();
  });
  try {
    return await Promise.race([act(controller.signal), expiry]);
  } finally {
    clearTimeout(timer);
  }
}

export function attemptLimit(deliveryWindow: number): number {
  return Math.min(Math.max(deliveryWindow, 30_000), 300_000);
}
