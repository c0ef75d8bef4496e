const words = (text: string): string[] => text.match(/\s+|[\p{L}\p{N}\p{M}]+|./gsu) ?? [];

/**
 * The smallest run of whole words that covers every difference between two texts and that `isUnique` accepts.
 * If no smaller run is accepted, the texts come back whole.
 */
export function changedWords(
  before: string,
  after: string,
  isUnique: (was: string) => boolean,
): { was: string; now: string } {
  const [old, fresh] = [words(before), words(after)];
  const shared = Math.min(old.length, fresh.length);
  let head = 0;
  let tail = 0;
  while (head < shared && old[head] === fresh[head]) head++;
  while (head + tail < shared && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;

  for (let step = 1; head + tail > 0; step = Math.ceil(step * 1.5)) {
    const was = old.slice(head, old.length - tail).join('');
    const now = fresh.slice(head, fresh.length - tail).join('');
    // White space at either end would be hard to see in a sidecar, and easy to lose.
    if (was && was === was.trim() && now === now.trim() && isUnique(was)) return { was, now };
    head = Math.max(0, head - step);
    tail = Math.max(0, tail - step);
  }
  return { was: before, now: after };
}
