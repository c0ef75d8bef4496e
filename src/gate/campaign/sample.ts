const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Up to `size` items from all over a list, in order. Even steps could meet only one of two variants that alternate. */
export function sampleFrom<Item>(items: Item[], size: number): Item[] {
  const turn = (index: number): number => (index * GOLDEN_RATIO) % 1;
  const picked = new Set([...items.keys()].toSorted((a, b) => turn(a) - turn(b)).slice(0, size));
  return items.filter((_item, index) => picked.has(index));
}
