import { messageOf } from '../gate/errors.ts';
import type { Core } from '../gate/service/core.ts';

/** Anyone may ask for readiness, and each probe is a write, so its verdict is reused for this long. */
const REUSE_FOR = 1000;

/** Gives a function that says whether the store could take a review. Why it cannot goes to the log, once. */
export function watchReadiness({ store, log }: Core): () => Promise<boolean> {
  let verdict: Promise<boolean> | undefined;
  let lastCause: string | undefined;

  async function probe(): Promise<boolean> {
    const cause = await store.checkWritable().then(() => undefined, messageOf);
    if (cause !== lastCause) {
      if (cause === undefined) log.info({}, 'ready again');
      else log.error({ cause }, 'not ready');
    }
    lastCause = cause;
    setTimeout(() => (verdict = undefined), REUSE_FOR).unref();
    return cause === undefined;
  }

  return () => (verdict ??= probe());
}
