import { reveal, SPELT } from '../../gate/reveal.ts';

const CHANGES_DIRECTION = /^⟦U\+(?:202[A-E]|206[6-9]|200[EF]|061C)⟧$/;

/** Each invisible or direction-changing character in a field or its name, spelt out as reviewers see it. */
export function findHiddenCharacters(text: string, path: string): string[] {
  // A mark that the author typed is visible already.
  const marks = reveal(`${path}\n${text}`.replaceAll('⟦', '[')).match(SPELT) ?? [];
  const counts = new Map<string, number>();
  for (const mark of marks) counts.set(mark, (counts.get(mark) ?? 0) + 1);
  return [...counts].map(([mark, count]) => {
    const times = count > 1 ? ` ${count} times` : '';
    return `${mark}${times}${CHANGES_DIRECTION.test(mark) ? ' (changes the reading direction)' : ''}`;
  });
}
