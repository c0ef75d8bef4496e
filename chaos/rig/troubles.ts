import type { Rig } from './rig.ts';

/** Longer than a person waits for a thread to be read, so that their approval has to be held. */
const RETRY_AFTER_SECONDS = 6;
/** Each slows every review under way, so the run gets time to recover. */
const BETWEEN_LIMITS = 15_000;
const BETWEEN_KILLS = 90_000;
/** On a slow machine a kill at the start would time out the whole first wave of reviews. */
const FIRST_KILL = 15_000;

/** Faults that a reviewer brings on just before typing. Each is false if its turn has not come. */
export interface Troubles {
  killGates(): Promise<boolean>;
  /** Answers every read of one thread with a 429 for a while. */
  limitReads(ts: string): boolean;
}

function atMostEvery(interval: number, firstAfter = 0): () => boolean {
  let due = performance.now() + firstAfter;
  return () => {
    if (performance.now() < due) return false;
    due = performance.now() + interval;
    return true;
  };
}

export function troublesOf({ gates, sandbox }: Rig): Troubles {
  const [mayKill, mayLimit] = [atMostEvery(BETWEEN_KILLS, FIRST_KILL), atMostEvery(BETWEEN_LIMITS)];
  return {
    async killGates() {
      if (!gates.every((gate) => gate.isUp()) || !mayKill()) return false;
      await Promise.all(gates.map((gate) => gate.kill()));
      return true;
    },
    limitReads(ts) {
      if (!mayLimit()) return false;
      let end: number | undefined;
      sandbox.slack.faults.fail('conversations.replies', 429, {
        times: Infinity,
        retryAfter: RETRY_AFTER_SECONDS,
        when: (args) => args.ts === ts && Date.now() < (end ??= Date.now() + RETRY_AFTER_SECONDS * 1000),
      });
      return true;
    },
  };
}
