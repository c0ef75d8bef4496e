import pRetry from 'p-retry';

const ANSWER_WITHIN = 5000;

/** Gives a function that says whether a gate on this store answers at `url`. Calls at the same time share one request. */
export function watchSiblingProcess(url: string, storeId: string): () => Promise<boolean> {
  let known = false;
  let looking: Promise<boolean> | undefined;

  /** Rejects when no answer came. */
  async function ask(): Promise<boolean> {
    try {
      const signal = AbortSignal.timeout(ANSWER_WITHIN);
      const response = await fetch(`${url}/healthz`, { signal, redirect: 'manual' });
      return ((await response.json()) as { store?: unknown } | null)?.store === storeId;
    } catch (error) {
      const refused = (error as { cause?: { code?: string } }).cause?.code === 'ECONNREFUSED';
      if (refused || error instanceof SyntaxError) return false;
      throw error;
    }
  }

  /** A health check that times out keeps the last verdict: another gate process may just be busy. */
  async function look(): Promise<boolean> {
    return (known = await pRetry(ask, { retries: known ? 0 : 2, minTimeout: 0 }).catch(() => known));
  }

  return () => (looking ??= look().finally(() => (looking = undefined)));
}
