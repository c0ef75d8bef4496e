/** Tells waiting tests and open pages that something in the sandbox has changed, so nothing has to poll. */
export interface Changes {
  announce(): void;
  /** Returns the function that stops listening. */
  listen(listener: () => void): () => void;
  /** Resolves once `find` returns a value. `missing` describes what was awaited, for the timeout's message. */
  until<Found>(find: () => Found | undefined, missing: () => string): Promise<Found>;
  close(): void;
}

export function createChanges(waitMs: number): Changes {
  const listeners = new Set<() => void>();
  const timers = new Set<NodeJS.Timeout>();
  let announced = false;

  function listen(listener: () => void): () => void {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  return {
    listen,
    announce() {
      if (announced) return;
      announced = true;
      queueMicrotask(() => {
        announced = false;
        for (const listener of listeners) listener();
      });
    },
    async until(find, missing) {
      const present = find();
      if (present !== undefined) return present;
      // Made here, so that its stack leads to the test that waited.
      const failure = new Error();
      return new Promise((resolve, reject) => {
        const stop = listen(() => {
          try {
            const found = find();
            if (found === undefined) return;
            resolve(found);
          } catch (error) {
            reject(error);
          }
          finish();
        });
        const timer = setTimeout(() => {
          finish();
          failure.message = `Waited ${waitMs} ms for ${missing()}`;
          reject(failure);
        }, timerMs(waitMs));
        timers.add(timer);
        function finish(): void {
          stop();
          clearTimeout(timer);
          timers.delete(timer);
        }
      });
    },
    close() {
      for (const timer of timers) clearTimeout(timer);
      listeners.clear();
    },
  };
}

const LONGEST_MS = 2 ** 31 - 1;

/** A delay that Node's timers can hold. They fire at once when given a longer one, such as `Infinity`. */
export function timerMs(ms: number): number {
  return Math.min(ms, LONGEST_MS);
}
