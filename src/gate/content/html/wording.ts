import { cached, oncePerText } from '../../text/cache.ts';
import { clip } from '../../text/format.ts';
import { parseUrl } from '../../text/url.ts';
import { INLINE, linesIn, linksIn, linksOf, plainText, type Run, type Words } from './lines.ts';
import { quoted, readWording, shortTarget, wholeTarget, WordingError, write } from './notation.ts';
import type { TypedLine } from './notation.ts';
import { isWrapper, outlineOf, type Aside, type Outline } from './outline.ts';
import { pairLines } from './pair-lines.ts';
import { NO_WORDS, patchLines } from './patch-lines.ts';
import { applyPatches, replace, setAttribute, type Patch } from './patches.ts';
import { piecesOf } from './pieces.ts';
import { withoutPreheader, findPreheader } from './preheader.ts';

type Reworded = { html: string; problem?: never } | { html?: never; problem: string };

interface WordingOptions {
  /** For a program, not a form: targets are whole, and a link that is missing is meant to go. */
  exact?: boolean;
}

const REOPEN = 'If this form did not show that, open it again.';

/** What recipients can read in an HTML body, as text to edit: a line for each line, with links as `[label](target)`. */
export function wordingOf(html: string, { exact }: WordingOptions = {}): string {
  return exact ? writeWording(html, wholeTarget) : wordingForForm(html);
}

const wordingForForm = cached((html) => writeWording(html, oncePerText(shortTarget)));

function writeWording(html: string, show: (target: string) => string): string {
  const { lines, asides } = outlineOf(html);
  const marked = (first: boolean): string =>
    asides
      .filter(({ marker }) => (marker === 'preheader') === first)
      .map(({ marker, words }) => `[${marker}] ${write(words, show)}`)
      .join('\n');
  const body = lines.map((line, index) => (index > 0 ? line.gap : '') + write(line, show)).join('');
  return [marked(true), body, marked(false)].filter(Boolean).join('\n\n');
}

/** An HTML body with an edited wording, or `undefined` if the edit cannot be made. What it does not touch keeps its bytes. */
export function reword(html: string, wording: string, options?: WordingOptions): string | undefined {
  return rewordOrExplain(html, wording, options).html;
}

/** As `reword`, with a problem that tells the reviewer what to do. */
export function rewordOrExplain(html: string, wording: string, { exact }: WordingOptions = {}): Reworded {
  try {
    const outline = outlineOf(html);
    const typed = readWording(wording, targetResolver(outline));
    const body = typed.filter(({ marker }) => !marker);
    const pairs = pairLines(outline.lines, body);
    if (!exact) refuseLostLinks(outline.lines, body, pairs);
    refuseEmptyLinks(body);
    const kept = body.map(withoutEmptyLinks);
    const bodyPatches = patchLines(outline.lines, kept, pairs, outline.tooltipCopies);
    const pieces = piecesOf(html);
    const edited = applyPatches(html, pieces, bodyPatches);
    if (!holds(edited, html, outline, kept))
      throw new WordingError('The markup cannot hold this change. Make a smaller one, or request changes.');
    const others = [...patchCopies(outline, kept, pairs), ...patchAsides(outline.asides, typed)];
    return { html: others.length > 0 ? applyPatches(html, pieces, [...bodyPatches, ...others]) : edited };
  } catch (error) {
    if (error instanceof WordingError) return { problem: error.message };
    throw error;
  }
}

/** A target that the mail has already may be of any kind, such as `{{unsubscribe}}`. A new one must be an address. */
function targetResolver({ lines, asides }: Outline): (typed: string) => string {
  const targets = new Set(
    linksIn([...lines, ...asides.map(({ words }) => words)]).map(({ target }) => target),
  );
  const known = new Map(
    [...targets].flatMap(
      (one) =>
        [
          [wholeTarget(one), one],
          [shortTarget(one), one],
        ] as const,
    ),
  );
  return (typed) => {
    const target = known.get(typed);
    if (target !== undefined || typed === '') return target ?? '';
    if (typed.includes('…'))
      throw new WordingError(
        `“${clip(typed, 60)}” is shortened. Leave it as it was, or replace it with a whole address.`,
      );
    const isAddress = /^(?:https?:\/\/[^/@?#\\]+(?:[/?#]|$)|mailto:[^@]+@[^@]|tel:\+?[\d(])/i.test(typed);
    if (isAddress && !/[\s\p{C}]/u.test(typed) && parseUrl(typed)) return typed;
    throw new WordingError(
      `“${clip(typed, 60)}” cannot be a link's target. Give a whole address with no spaces, starting with https://, http://, mailto: or tel:.`,
    );
  };
}

/** Older forms show no links or images, so words that come back without theirs do not ask to remove them. */
function refuseLostLinks(lines: Run[], typed: Words[], pairs: (number | undefined)[]): void {
  if (lines.every(({ inlines }) => inlines.length === 0)) return;
  const links = linksIn(typed);
  const [targets, labels] = [
    new Set(links.map(({ target }) => target)),
    new Set(links.map(({ label }) => label.text)),
  ];
  const showsNone = typed.every(({ inlines }) => inlines.length === 0);
  const kept = new Map(pairs.map((index, at) => [index, typed[at]]));
  for (const [index, line] of lines.entries()) {
    if (line.inlines.length === 0) continue;
    const now = kept.get(index);
    const hasFewer = !!now && now.inlines.length < line.inlines.length;
    for (const { label, target } of linksOf(line).slice(0, 100)) {
      const isBare =
        hasFewer && !labels.has(label.text) && label.text !== INLINE && now.text.includes(label.text);
      if (showsNone || (isBare && !targets.has(target)))
        throw new WordingError(
          `The link ${quoted(label)} would be lost. Keep it as [your words](${clip(shortTarget(target), 100)}), or remove it by emptying its target: [your words](). ${REOPEN}`,
        );
    }
  }
  const image = lines.find(({ inlines }) => inlines.length > 0)?.inlines[0];
  if (showsNone && image?.kind === 'image')
    throw new WordingError(
      `Keep “[image: ${clip(image.alt, 60)}]”, or put []() in its place to remove the image. ${REOPEN}`,
    );
}

function refuseEmptyLinks(typed: Words[]): void {
  const empty = linksIn(typed).find(({ label, target }) => target && !/[^\s\p{Cf}]/u.test(label.text));
  if (empty)
    throw new WordingError(
      `The link to ${clip(shortTarget(empty.target), 100)} has no label. Give it one, or remove it by emptying its target too: []().`,
    );
}

/** `[]()` only says that a link or an image is meant to go. */
function withoutEmptyLinks(line: TypedLine): TypedLine {
  const isEmpty = line.inlines.map((one) => one.kind === 'link' && one.label.text + one.target === '');
  if (!isEmpty.includes(true)) return line;
  let next = 0;
  const text = line.text.replaceAll(INLINE, () => (isEmpty[next++] ? '' : INLINE));
  return {
    ...line,
    text: text.replace(/ +/g, ' ').trim(),
    inlines: line.inlines.filter((_one, at) => !isEmpty[at]),
  };
}

/** Whether the edited source says what was typed, with each link on its own words and none newly hidden. */
function holds(edited: string, html: string, { lines }: Outline, typed: Words[]): boolean {
  const now = withoutPreheader(linesIn(edited), findPreheader(html));
  const spelt = (all: Words[]): string => all.map(spelling).join('').replace(/\s+/g, '');
  const hiddenLinks = (all: Run[]): number => all.filter(({ hidden }) => hidden).flatMap(linksOf).length;
  return spelt(now) === spelt(typed) && hiddenLinks(now) <= hiddenLinks(lines);
}

function spelling({ text, inlines }: Words): string {
  if (inlines.length === 0) return text;
  let next = 0;
  return text.replaceAll(INLINE, () => {
    const inline = inlines[next++]!;
    if (inline.kind === 'image') return inline.alt;
    return inline.target
      ? `\0${spelling(inline.label)}\0${wholeTarget(inline.target)}\0`
      : spelling(inline.label);
  });
}

function patchCopies(
  { lines, outlookCopies }: Outline,
  typed: TypedLine[],
  pairs: (number | undefined)[],
): Patch[] {
  if (outlookCopies.length === 0) return [];
  const kept = new Map(pairs.map((index, at) => [lines[index ?? -1], typed[at]]));
  return outlookCopies.flatMap(({ copy, of }) => patchAlone(copy, kept.get(of) ?? NO_WORDS));
}

function patchAlone(run: Run, typed: TypedLine): Patch[] {
  if (!isWrapper(run)) return patchLines([run], [typed], [0]);
  const [{ anchor }, target] = [linksOf(run)[0]!, linksOf(typed)[0]?.target];
  if (target === anchor.target) return [];
  return [target ? setAttribute(anchor.href, 'href', target) : replace(anchor.href)];
}

/** Marked lines are known by their order, so all of them have to come back. */
function patchAsides(asides: Aside[], typed: TypedLine[]): Patch[] {
  const markers = new Set(
    [...asides, ...typed].map(({ marker }) => marker).filter((marker) => marker !== undefined),
  );
  return [...markers].flatMap((marker) => {
    const old = asides.filter((one) => one.marker === marker);
    const now = typed.filter((one) => one.marker === marker);
    if (now.length > old.length)
      throw new WordingError(
        `A line that starts with [${marker}] cannot be added. Remove it, or request changes.`,
      );
    if (now.length < old.length)
      throw new WordingError(
        `Keep each line that starts with [${marker}]. To empty one, delete only the words after that. ${REOPEN}`,
      );
    return old.flatMap(({ words, attribute }, index) => {
      const line = withoutEmptyLinks(now[index]!);
      if (marker !== 'Outlook only' && line.inlines.length > 0)
        throw new WordingError(`The line that starts with [${marker}] cannot hold a link or an image.`);
      if (!isWrapper(words)) refuseEmptyLinks([line]);
      if (!attribute) return patchAlone(words, line);
      return line.text === words.text ? [] : setAttribute(attribute.span, attribute.name, plainText(line));
    });
  });
}
