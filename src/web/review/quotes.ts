import { revealHidden } from '../../gate/text/reveal.ts';

/** A page spells out hidden characters, so its offsets differ from the text's. The order of equal phrases does not. */
function offsetsOf(quote: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(quote); quote !== '' && at >= 0; at = text.indexOf(quote, at + 1))
    offsets.push(at);
  return offsets;
}

function indexOfNearest(offsets: number[], wanted: number): number {
  const distance = (index: number): number => Math.abs((offsets[index] ?? 0) - wanted);
  return offsets.reduce((best, _at, index) => (distance(index) < distance(best) ? index : best), 0);
}

/** The `anchor.at` of words that were selected at `shownAt` on the page. Their first occurrence needs none. */
export function offsetInText(text: string, quote: string, shownAt: number): number | undefined {
  const shown = revealHidden(text).replaceAll('\r\n', '\n');
  const index = indexOfNearest(offsetsOf(revealHidden(quote), shown), shownAt);
  return index > 0 ? offsetsOf(quote, text)[index] : undefined;
}

/** Where an anchor's words are in `revealHidden(text)`. An edit may have moved them, so the nearest are taken. */
export function offsetOnPage(text: string, quote: string, at = 0): number | undefined {
  return offsetsOf(revealHidden(quote), revealHidden(text))[indexOfNearest(offsetsOf(quote, text), at)];
}
