import { until } from '../until.ts';

export const API_KEY = 'chaos-agent-0123456789';
export const PATIENCE = 90_000;
export const ATTEMPT_LIMIT = 20_000;

/** Sends a request to /v1 again and again until the gate answers it. A body makes it a POST. */
export type Call = <T>(
  path: string,
  body?: object,
  retryId?: string,
) => Promise<{ ok: boolean; value: T; askedAt: number }>;

export function serviceAt(url: string, key: string, stopped: AbortSignal): Call {
  return async <T>(path: string, body?: object, retryId?: string) => {
    let target = path;
    const attempt = async (): Promise<{ ok: boolean; value: T; askedAt: number } | undefined> => {
      const askedAt = Date.now();
      const asked = target;
      // A retry is not held. Faults leave so few quiet stretches that ten held requests in a row can all be cut.
      target = path.replace(/\?wait=\d+$/, '');
      const response = await fetch(`${url}/v1${asked}`, {
        headers: {
          authorization: `Bearer ${key}`,
          'content-type': 'application/json',
          ...(retryId && { 'retry-id': retryId }),
        },
        ...(body && { method: 'POST', body: JSON.stringify(body) }),
        signal: AbortSignal.timeout(ATTEMPT_LIMIT),
      });
      const value = (await response.json()) as T;
      return response.status >= 500 ? undefined : { ok: response.ok, value, askedAt };
    };
    const answer = await until(
      () => {
        stopped.throwIfAborted();
        return attempt().catch(() => undefined);
      },
      PATIENCE,
      200,
    );
    if (!answer) throw new Error(`No gate answered ${path} for ${PATIENCE / 1000} s.`);
    return answer;
  };
}
