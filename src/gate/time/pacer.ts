/**
 * Runs at most `perTurn` acts in one turn of the event loop. The rest run in later turns, in their order. An act that
 * is still queued is not queued again.
 */
export function createPacer(perTurn: number): (act: () => void) => void {
  const queued = new Set<() => void>();
  let used = 0;

  function inTurn(act: () => void): void {
    if (used === perTurn) return void queued.add(act);
    if (used++ === 0) setImmediate(nextTurn);
    queued.delete(act);
    act();
  }

  function nextTurn(): void {
    used = 0;
    for (const act of queued) {
      if (used === perTurn) break;
      inTurn(act);
    }
  }

  return inTurn;
}
