import { clip, listOf } from '../../text/format.ts';
import { leaves } from '../content.ts';
import type { Json } from '../json.ts';
import { labelOf, valueAt } from '../pointer.ts';
import { isHtmlPath, isTextPath, sameBody } from './bodies.ts';
import { distance, figuresPart, leftBehind, notFollowed, shownWords, wordsIn } from './compare-versions.ts';
import type { Version } from './compare-versions.ts';
import { linksIn, plainText, type Link, type LinkWords } from './lines.ts';
import { matchLinks } from './match-links.ts';
import { quoted, shortTarget, write } from './notation.ts';
import { inlinesOf, outlineOf } from './outline.ts';

interface Body {
  path: string;
  before: string;
  after: string;
}

const MAX_NAMED = 5;
/** Each reworded label is compared with every other, so their number is bounded. */
const MAX_REWORDED = 200;
const some = (items: string[]): string => listOf([...new Set(items)], MAX_NAMED);
const quote = (word: string): string => `“${clip(word, 60)}”`;

function bodiesOf(original: Json, edited: Json): Body[] {
  if (original === edited) return [];
  return leaves(original).flatMap(({ path, value }) => {
    if (typeof value !== 'string' || value.trim() === '' || !(isHtmlPath(path) || isTextPath(path)))
      return [];
    const after = valueAt(edited, path);
    return typeof after === 'string' ? { path, before: value, after } : [];
  });
}

const isEdited = ({ before, after }: Body): boolean => before !== after;

/** A warning when edits leave recipients reading different things: in the text and the HTML, or beside the HTML's body. */
export function mismatchWarning(original: Json, edited: Json): string | undefined {
  const bodies = bodiesOf(original, edited);
  if (!bodies.some(isEdited)) return undefined;
  for (const html of bodies.filter(({ path }) => isHtmlPath(path))) {
    const twins = bodies.filter(({ path }) => isTextPath(path) && sameBody(path, html.path));
    const left = isEdited(html) ? leftBehind(html.before, html.after) : [];
    const warnings = [
      ...twins.flatMap((text) => compare(text, html, (path) => quote(labelOf(path, edited))) ?? []),
      ...(left.length > 0
        ? [
            `${some(left.map(({ word }) => quote(word)))} changed in the body, but not in ${some(left.map(({ place }) => place))}. Some recipients read that too.`,
          ]
        : []),
    ];
    if (warnings.length > 0) return warnings.join(' ');
  }
  return undefined;
}

function compare(text: Body, html: Body, name: (path: string) => string): string | undefined {
  if (!isEdited(text) && !isEdited(html)) return undefined;
  const versionOf = (
    body: Body,
    read: (source: string) => string[],
  ): Version & { name: string; edited: boolean } => ({
    name: name(body.path),
    edited: isEdited(body),
    before: read(body.before),
    after: read(body.after),
  });
  const [plain, rich] = [versionOf(text, wordsIn), versionOf(html, shownWords)];
  const advice = 'Recipients may see either, so make the same change in both.';
  if (plain.edited !== rich.edited) {
    const [one, other] = plain.edited ? [plain, rich] : [rich, plain];
    const catchesUp = distance(one.after, other.after) < distance(one.before, other.before);
    const isHarmless =
      one.before.join() === one.after.join() || (catchesUp && notFollowed(one, other).kept.length === 0);
    return isHarmless ? undefined : `${one.name} was edited and ${other.name} was not. ${advice}`;
  }
  const differences = (
    [
      [plain, rich],
      [rich, plain],
    ] as const
  ).flatMap(([one, other]) => {
    const { kept, lacking } = notFollowed(one, other);
    if (kept.length > 0) return `${other.name} still has ${some(kept.map(quote))}`;
    return lacking.length > 0 ? `only ${one.name} gained ${some(lacking.map(quote))}` : [];
  });
  if (differences.length === 0 && figuresPart(plain, rich)) differences.push('their figures differ');
  if (differences.length === 0) return undefined;
  return `${plain.name} and ${rich.name} were edited differently: ${differences.join(', and ')}. ${advice}`;
}

/** A warning when an edit removes a link or an image, or leaves a label on another link's target. */
export function linkWarning(original: Json, edited: Json): string | undefined {
  const bodies = bodiesOf(original, edited).filter((body) => isHtmlPath(body.path) && isEdited(body));
  return bodies.flatMap(linkChanges).join(' ') || undefined;
}

function linkChanges(body: Body): string[] {
  const [before, after] = [body.before, body.after].map((html) => {
    const { lines, asides } = outlineOf(html);
    const runs = [...lines, ...asides.map(({ words }) => words)];
    return {
      links: linksIn(runs),
      images: inlinesOf(runs).filter(({ kind }) => kind === 'image').length,
    };
  }) as [{ links: Link[]; images: number }, { links: Link[]; images: number }];
  const anywhere = (links: Link[]): { link: Link; line: undefined }[] =>
    links.map((link) => ({ link, line: undefined }));
  const matches = matchLinks(anywhere(before.links), anywhere(after.links), [
    ({ label, target }) => [write(label), target],
    ({ label }) => [write(label)],
    ({ target }) => [target],
  ]);
  const [kept, targets] = [new Set(matches.values()), new Set(before.links.map(({ target }) => target))];
  const isAddress = ({ label, target }: LinkWords): boolean =>
    target.replace(/^(?:mailto|tel):/i, '') === plainText(label);
  const lost = before.links.filter((link) => !kept.has(link));
  const reworded = [...matches].filter(([now, old]) => plainText(now.label) !== plainText(old.label));
  const borrowed = withAnothersWords(reworded, before.links);
  const crossed = [...matches].flatMap(([now, old]) =>
    borrowed.has(now) ||
    (now.target !== old.target && targets.has(now.target)) ||
    (isAddress(old) && !isAddress(now) && /[@./\d]/.test(plainText(now.label)))
      ? now
      : [],
  );
  const images = before.images - after.images;
  return [
    lost.length > 0 &&
      `Your edit ${after.links.length < before.links.length ? 'removes' : 'replaces'} the link ${some(lost.map(({ label, target }) => `${quoted(label)} (${clip(shortTarget(target), 100)})`))}.`,
    images > 0 && `Your edit removes ${images > 1 ? `${images} images` : 'an image'}.`,
    crossed.length > 0 &&
      `Check that each label fits its target: ${some(crossed.map(({ label, target }) => `${quoted(label)} leads to ${clip(shortTarget(target), 100)}`))}.`,
  ].filter((sentence) => sentence !== false);
}

/** The links whose new label has half the words of a link to somewhere else, and more of those than of its own old label. */
function withAnothersWords(reworded: [now: LinkWords, old: Link][], before: Link[]): Set<LinkWords> {
  if (reworded.length === 0) return new Set();
  const wordsOf = ({ label }: LinkWords): string[] => wordsIn(plainText(label).toLowerCase());
  const others = before.map((link) => ({ target: link.target, words: wordsOf(link) }));
  const borrowing = reworded.slice(0, MAX_REWORDED).filter(([now, old]) => {
    const has = new Set(wordsOf(now));
    const shared = (words: string[]): number => words.filter((word) => has.has(word)).length;
    const own = shared(wordsOf(old));
    return others.some(
      ({ target, words }) =>
        target !== now.target && shared(words) > own && shared(words) * 2 >= words.length,
    );
  });
  return new Set(borrowing.map(([now]) => now));
}
