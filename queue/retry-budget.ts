import { SHARE } from './lines.ts';

/** A line earns one more retry after this many milliseconds. */
export const REFILL = 100;
/** Retries are let through this many at a time, so that they share their writes to the disk. */
const BATCH = 8;

/** Keeps a backlog that cannot move from using up the CPU. Retries that succeed cost nothing, so it drains at full speed. */
export interface RetryBudget {
  /** Notes a retry that had to be put off again. */
  spend(line: string): void;
  /** The lines that may run fewer jobs at once than `SHARE`, and how many. */
  reducedShares(): Map<string, number>;
}

export function createRetryBudget(): RetryBudget {
  const fullAt = new Map<string, number>();
  return {
    spend: (line) => void fullAt.set(line, Math.max(fullAt.get(line) ?? 0, performance.now()) + REFILL),
    reducedShares() {
      const shares = new Map<string, number>();
      for (const [line, time] of fullAt) {
        const spent = Math.ceil((time - performance.now()) / REFILL / BATCH) * BATCH;
        if (spent > 0) shares.set(line, Math.max(SHARE - spent, 0));
        else fullAt.delete(line);
      }
      return shares;
    },
  };
}
