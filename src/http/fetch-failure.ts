import { messageOf } from '../gate/errors.ts';

/** Why `fetch` failed, in a few words. Its own message is only "fetch failed". */
export function whyFetchFailed(error: unknown): string {
  const { name, cause } = error as { name?: string; cause?: { code?: string } };
  if (name === 'TimeoutError' || name === 'AbortError') return 'no answer in time';
  return cause?.code ?? messageOf(cause ?? error);
}
