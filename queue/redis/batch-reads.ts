/** Bounds the size of one MGET, and how long it blocks Redis. */
const MAX_KEYS = 200;

/** Joins the reads of a tick into one command. It is sent after that tick's writes, so it sees them. */
export function batchReads(
  readAll: (keys: string[]) => Promise<(string | null)[]>,
): (key: string) => Promise<string | null> {
  let next: { keys: string[]; values: Promise<(string | null)[]> } | undefined;

  async function fetch(keys: string[]): Promise<(string | null)[]> {
    await new Promise((resolve) => process.nextTick(resolve));
    next = undefined;
    return readAll(keys);
  }

  return async (key) => {
    if (!next || next.keys.length === MAX_KEYS) {
      const keys: string[] = [];
      next = { keys, values: fetch(keys) };
    }
    const index = next.keys.push(key) - 1;
    return (await next.values)[index] ?? null;
  };
}
