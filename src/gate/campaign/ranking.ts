import { sha256 } from '../content/json.ts';

const TOP = 10;
/** Beyond this many different texts, those that were seen once are forgotten. */
const MAX_TEXTS = 100_000;

interface Ranked {
  text: string;
  count: number;
}

/** Finds the commonest texts, and holds only those: the rest are counted by digest. In a tie the earlier one leads. */
export function createRanking(): { add(text: string): void; top(): Ranked[] } {
  const tallies = new Map<string, { count: number; order: number }>();
  let leaders: (Ranked & { order: number })[] = [];
  let added = 0;
  let room = MAX_TEXTS;

  return {
    add(text) {
      const digest = sha256(text);
      const { count, order } = tallies.get(digest) ?? { count: 0, order: added++ };
      tallies.set(digest, { count: count + 1, order });
      leaders = [...leaders.filter((one) => one.order !== order), { text, count: count + 1, order }]
        .toSorted((a, b) => b.count - a.count || a.order - b.order)
        .slice(0, TOP);
      if (tallies.size <= room) return;
      for (const [key, tally] of tallies)
        if (tally.count === 1 && !leaders.some((one) => one.order === tally.order)) tallies.delete(key);
      room = tallies.size + MAX_TEXTS;
    },
    top: () => leaders.map(({ text, count }) => ({ text, count })),
  };
}
