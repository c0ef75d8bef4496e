import { InvalidRequestError } from '../../errors.ts';
import type { Comment } from '../../gate.ts';
import { cached } from '../../text/cache.ts';
import { isPlainObject, sha256, type Json } from '../json.ts';
import { valueAt } from '../pointer.ts';
import type { Secret } from './find-secrets.ts';
import { candidatesAmong, offsetsOf } from './search.ts';

export interface MaskedSecret extends Secret {
  /** One word, so that it survives a URL, HTML and a word diff: `MASKED_GitHub_token_3f9a1c2e`. */
  mask: string;
}

type Anchor = NonNullable<Comment['anchor']>;
type Swap = readonly [from: string, to: string];

interface Span {
  start: number;
  end: number;
  to: string;
}

const WHOLE_MASK = /^MASKED_\w+_[0-9a-f]{8}$/;
/** The shortest piece of a secret that is recognised in a clipped or quoted text. */
const PIECE = 12;
/** Enough for a title and some findings. Beyond it, an index of all the pieces costs less than searching the secrets. */
const MOST_SEARCHES = 500;

/** A mask depends on the review's id, which the agent cannot know beforehand, and not on the secret, so it gives no hint. */
export function withMasks(secrets: readonly Secret[], reviewId: string): MaskedSecret[] {
  return secrets.map((secret, index) => ({
    ...secret,
    mask: `MASKED_${secret.kind.replaceAll(' ', '_')}_${sha256(`${reviewId}:${index}`).slice(0, 8)}`,
  }));
}

const masking = (secrets: MaskedSecret[]): Swap[] => secrets.map(({ text, mask }) => [text, mask]);
const unmasking = (secrets: MaskedSecret[]): Swap[] => secrets.map(({ text, mask }) => [mask, text]);

/** In order and without overlaps. Of two that start together, the longer wins. */
function spansOf(text: string, swaps: Swap[]): Span[] {
  const all = swaps.flatMap(([from, to]) =>
    offsetsOf(from, text).map((start) => ({ start, end: start + from.length, to })),
  );
  const spans: Span[] = [];
  for (const span of all.toSorted((a, b) => a.start - b.start || b.end - a.end))
    if (span.start >= (spans.at(-1)?.end ?? 0)) spans.push(span);
  return spans;
}

function replaceSpans(text: string, spans: Span[]): string {
  const parts = spans.map(({ start, to }, index) => text.slice(spans[index - 1]?.end ?? 0, start) + to);
  return parts.join('') + text.slice(spans.at(-1)?.end ?? 0);
}

/** A copy with every string changed, keys included. */
function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item: unknown) => mapStrings(item, change)) as T;
  if (!isPlainObject(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => [change(key), mapStrings(item, change)]);
  return Object.fromEntries(entries) as T;
}

function swapper(swaps: Swap[]): <T>(value: T) => T {
  if (swaps.length === 0) return (value) => value;
  const mayBeIn = candidatesAmong(swaps, ([from]) => from);
  return (value) => mapStrings(value, (text) => replaceSpans(text, spansOf(text, mayBeIn(text))));
}

/** Replaces whole secrets only, so that `unmaskEdit` can undo it. */
export const draftMasker = (secrets: MaskedSecret[]): (<T>(draft: T) => T) => swapper(masking(secrets));

export const maskDraft = <T>(draft: T, secrets: MaskedSecret[]): T => draftMasker(secrets)(draft);

/** For a JSON list of secrets, the index of the one that holds each piece. Every view of a review asks for the same. */
const pieceOwners = cached((list) => {
  const owners = new Map<string, number>();
  for (const [index, text] of (JSON.parse(list) as string[]).entries())
    for (let at = 0; at + PIECE <= text.length; at++) owners.set(text.slice(at, at + PIECE), index);
  return owners;
});

/** For what is said about a draft, which may quote a secret in part. */
export function quoteMasker(secrets: MaskedSecret[]): <T>(words: T) => T {
  let searches = MOST_SEARCHES;
  let owners: Map<string, number> | undefined;

  function ownerOf(piece: string): MaskedSecret | undefined {
    if ((searches -= secrets.length) >= 0) return secrets.findLast(({ text }) => text.includes(piece));
    owners ??= pieceOwners(JSON.stringify(secrets.map(({ text }) => text)));
    return secrets[owners.get(piece) ?? -1];
  }

  function maskPieces(text: string): string {
    const spans: Span[] = [];
    for (let start = 0; start + PIECE <= text.length; start++) {
      const to = ownerOf(text.slice(start, start + PIECE))?.mask;
      if (to === undefined) continue;
      const last = spans.at(-1);
      if (last && start <= last.end) last.end = start + PIECE;
      else spans.push({ start, end: start + PIECE, to });
    }
    return replaceSpans(text, spans);
  }
  const maskWhole = draftMasker(secrets);
  return (words) => mapStrings(maskWhole(words), maskPieces);
}

/** The secrets whose masks stand in something that is masked. */
export function secretsShownIn(masked: unknown, secrets: MaskedSecret[]): MaskedSecret[] {
  const text = JSON.stringify(masked);
  return secrets.filter(({ mask }) => text.includes(mask));
}

/**
 * An edit of `current` with each mask turned back. A mask that `current` does not hold is refused like a damaged one,
 * or else an outsider could call up a secret that colleagues had taken out.
 */
export function unmaskEdit(edited: Json, current: Json, secrets: MaskedSecret[]): Json {
  const masked = maskDraft(current, secrets);
  const damaged = damagedMask(edited, masked, secrets);
  if (damaged) throw new InvalidRequestError(damaged.problem);
  return swapper(unmasking(secretsShownIn(masked, secrets)))(edited);
}

/** The first word of an edit that looks like a mask, but is none of those in the draft as it was shown. */
export function damagedMask(
  edited: Json,
  masked: Json,
  masks: { mask: string }[],
): { word: string; problem: string } | undefined {
  const endings = new Set(masks.map(({ mask }) => mask.slice(-8)));
  const isMaskLike = (word: string): boolean =>
    WHOLE_MASK.test(word) ||
    (masks.length > 0 && (word.includes('MASKED_') || word.split('_').some((part) => endings.has(part))));
  const intact = new Set(wordsIn(masked).filter(isMaskLike));
  const word = wordsIn(edited).find((one) => isMaskLike(one) && !intact.has(one));
  if (word === undefined) return undefined;
  const advice = 'Leave a mask exactly as it was, or replace all of it.';
  return { word, problem: `${word.slice(0, 60)} is not a whole mask of this draft. ${advice}` };
}

function wordsIn(content: Json): string[] {
  const texts: string[] = [];
  mapStrings(content, (text) => (texts.push(text), text));
  return texts.join(' ').match(/\w+/g) ?? [];
}

export const maskAnchor = (anchor: Anchor, content: Json, secrets: MaskedSecret[]): Anchor =>
  moveAnchor(anchor, content, masking(secrets));

/** The anchor in `content`, for one that was made on its masked form. */
export function unmaskAnchor(anchor: Anchor, content: Json, secrets: MaskedSecret[]): Anchor {
  const masked = maskDraft(content, secrets);
  return moveAnchor(anchor, masked, unmasking(secretsShownIn(masked, secrets)));
}

/** The same place after the swaps. A quote that takes in part of a swap is widened to all of it. */
function moveAnchor(anchor: Anchor, content: Json, swaps: Swap[]): Anchor {
  const text = valueAt(content, anchor.path);
  const swapped = swapper(swaps)(anchor);
  if (typeof text !== 'string' || anchor.quote === '') return swapped;
  const from = anchor.at ?? text.indexOf(anchor.quote);
  if (from < 0 || !text.startsWith(anchor.quote, from)) return swapped;

  const spans = spansOf(text, swaps);
  const move = (offset: number, edge: 'start' | 'end'): number => {
    const widened = spans.find(({ start, end }) => start < offset && offset < end)?.[edge] ?? offset;
    const passed = spans.filter(({ end }) => end <= widened);
    return passed.reduce((sum, { start, end, to }) => sum + to.length - (end - start), widened);
  };
  const at = move(from, 'start');
  const quote = replaceSpans(text, spans).slice(at, move(from + anchor.quote.length, 'end'));
  return { path: swapped.path, quote, ...(anchor.at !== undefined && { at }) };
}
