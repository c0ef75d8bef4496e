/** Every place where `part` starts, without overlaps. */
export function offsetsOf(part: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length)) offsets.push(at);
  return offsets;
}

/** A hash of the last four characters, since 28 bits hold four shifts of 7. A collision only adds a candidate. */
const withCharacter = (ending: number, text: string, at: number): number =>
  ((ending << 7) ^ text.charCodeAt(at)) & 0xfff_ffff;

/**
 * Gives a function that tells which of the `items` a text may hold, by reading it once. Searching each of a draft's
 * texts for each of its secrets would cost the one number times the other.
 * @param partOf What is looked for. Secrets and masks start alike, so their ends are used.
 */
export function candidatesAmong<T>(items: T[], partOf: (item: T) => string): (text: string) => T[] {
  const byEnding = new Map<number, T[]>();
  const tooShort = items.filter((item) => partOf(item).length < 4);
  for (const item of items) {
    const part = partOf(item);
    const ending = [4, 3, 2, 1].reduce((sum, back) => withCharacter(sum, part, part.length - back), 0);
    byEnding.set(ending, [...(byEnding.get(ending) ?? []), item]);
  }
  return (text) => {
    const found = new Set<T[]>();
    for (let at = 0, ending = 0; at < text.length; at++) {
      const alike = byEnding.get((ending = withCharacter(ending, text, at)));
      if (alike) found.add(alike);
    }
    return [...new Set([...tooShort, ...[...found].flat()])];
  };
}
