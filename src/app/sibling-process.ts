const ANSWER_WITHIN = 5000;
const TRIES = 3;

/** Gives a function that says whether a gate on this store answers at `url`. Calls at the same time share one look. */
export function watchSiblingProcess(url: string, storeId: string): () => Promise<boolean> {
  let known = false;
  let looking: Promise<boolean> | undefined;

  /** Nothing when no answer came. */
  async function ask(): Promise<boolean | undefined> {
    try {
      const signal = AbortSignal.timeout(ANSWER_WITHIN);
      const response = await fetch(`${url}/healthz`, { signal, redirect: 'manual' });
      return ((await response.json()) as { store?: unknown } | null)?.store === storeId;
    } catch (error) {
      const refused = (error as { cause?: { code?: string } }).cause?.code === 'ECONNREFUSED';
      return refused || error instanceof SyntaxError ? false : undefined;
    }
  }

  /** Silence changes nothing, since a busy sibling is no stranger. */
  async function look(): Promise<boolean> {
    let answer = await ask();
    for (let tries = 1; answer === undefined && !known && tries < TRIES; tries++) answer = await ask();
    return (known = answer ?? known);
  }

  return () => (looking ??= look().finally(() => (looking = undefined)));
}
