const USED_TO_LEFT = 4;

/**
 * Whether an API key may send one more mail under a limit that all keys share. It may use four fifths of what the others
 * have left, so that the next key still gets through. A caller without a key holds the store itself, and may use it all.
 * @param senders The key of each mail that counts toward the limit now.
 */
export function isWithinShare(
  limit: number,
  senders: (string | undefined)[],
  owner: string | undefined,
): boolean {
  const left = limit - senders.length;
  const used = owner === undefined ? 0 : senders.filter((sender) => sender === owner).length;
  return used < USED_TO_LEFT * left;
}
