import type { Piece } from './pieces.ts';
import type { Span } from './tokens.ts';

/** New source, or a span that is moved here with the patches inside it. */
export type Source = string | Span;

export interface Patch extends Span {
  source: Source[];
  /** The span is an element, which may be the source of another patch. */
  cut?: boolean;
}

export const escapeText = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export const attributeSource = (name: string, value: string): string =>
  `${name}="${escapeText(value).replaceAll('"', '&quot;')}"`;

export const replace = ({ start, end }: Span, ...source: Source[]): Patch => ({ start, end, source });
export const insert = (place: number, ...source: Source[]): Patch => ({ start: place, end: place, source });

/** An empty span is the place for an attribute that the tag lacks. */
export const setAttribute = (span: Span, name: string, value: string): Patch =>
  replace(span, (span.start === span.end ? ' ' : '') + attributeSource(name, value));

const bySpan = (a: Span, b: Span): number => a.start - b.start || a.end - b.end;

export function applyPatches(html: string, pieces: readonly Piece[], patches: Patch[]): string {
  const sorted = patches.toSorted(bySpan);
  const cuts = new Map<number, Patch[]>();
  const outermost: Patch[] = [];
  const open: Patch[] = [];
  const cutsFirst = (a: Patch, b: Patch): number =>
    a.start - b.start || Number(a.end > a.start) - Number(b.end > b.start) || Number(!a.cut) - Number(!b.cut);
  for (const patch of [...sorted, ...escapeLoose(html, pieces, sorted)].toSorted(cutsFirst)) {
    while ((open.at(-1)?.end ?? Infinity) <= patch.start) open.pop();
    (cuts.get(open.at(-1)?.start ?? -1) ?? outermost).push(patch);
    if (patch.cut) {
      open.push(patch);
      cuts.set(patch.start, []);
    }
  }

  function render(span: Span, inside: Patch[]): string {
    let edited = '';
    let end = span.start;
    for (const patch of inside) {
      edited += html.slice(end, Math.max(end, patch.start));
      for (const part of patch.source) {
        const moved = typeof part === 'string' ? [] : (cuts.get(part.start) ?? []);
        // Each span is rendered once, so no move can loop.
        if (typeof part !== 'string') cuts.delete(part.start);
        edited += typeof part === 'string' ? part : render(part, moved);
      }
      end = Math.max(end, patch.end);
    }
    return edited + html.slice(end, span.end);
  }
  return render({ start: 0, end: html.length }, outermost);
}

/** A bare `<` or `&` just before a change could start a tag or an entity with the new text, so it is escaped. */
function escapeLoose(html: string, pieces: readonly Piece[], patches: Patch[]): Patch[] {
  const mayBeLoose = (piece: Piece): boolean =>
    piece.kind === 'entity' || (piece.kind === 'text' && /[<&]/.test(piece.text));
  const loose = pieces.filter(mayBeLoose).flatMap((piece): Patch[] => {
    if (piece.kind === 'entity' && html[piece.end - 1] !== ';')
      return [replace(piece, `${html.slice(piece.start, piece.end)};`)];
    if (piece.kind !== 'text') return [];
    return Array.from(piece.text.matchAll(/[<&]/g), ({ 0: found, index }) => ({
      start: piece.start + index,
      end: piece.start + index + 1,
      source: [escapeText(found)],
    }));
  });
  const tail = /[\w#/]*/y;
  let next = 0;
  return loose.filter(({ start, end }) => {
    while ((patches[next]?.end ?? Infinity) <= start) next++;
    const change = patches[next]?.start ?? Infinity;
    tail.lastIndex = end;
    return change >= end && change <= end + (tail.exec(html)?.[0].length ?? 0);
  });
}
