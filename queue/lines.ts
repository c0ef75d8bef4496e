import type { ReviewState } from '../src/gate/review/state.ts';

// Within a lane, each API key's work waits in a line of its own, and its retries in a second one. Every line has its
// own share of the workers, so one key's backlog delays no other key, and retries delay no first attempt.

/** How many jobs of one line run at once. */
export const SHARE = 64;

const RETRIES = '\tretries';

/** Work without a key waits under the lane's own name, as does all work that a format 1 store holds. */
export const lineOf = (lane: string, { request: { owner } }: ReviewState): string =>
  owner === undefined ? lane : `${lane}\tkey ${owner}`;

export const laneOf = (line: string): string => line.split('\t', 1)[0] as string;

export const isRetryLine = (line: string): boolean => line.endsWith(RETRIES);

export const retryLineOf = (line: string): string => (isRetryLine(line) ? line : line + RETRIES);
