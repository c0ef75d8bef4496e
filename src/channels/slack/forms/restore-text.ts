import { diffArrays } from 'diff';
import { emojiToName, nameToEmoji } from 'gemoji';
import { unescapeMarkup } from '../text.ts';
import { boxesOf, type SubmittedView } from './form.ts';

const EMOJI = String.raw`\p{Extended_Pictographic}\ufe0f?(?:\u200d\p{Extended_Pictographic}\ufe0f?)*|\p{Emoji_Modifier}|\p{Regional_Indicator}{2}`;
const SHORTCODE = ':[a-z0-9_+-]{1,60}:';
const FIRST_SKIN_TONE = 0x1f3fb;

const emojiIn = (text: string): string[] => text.match(new RegExp(EMOJI, 'gu')) ?? [];
const bare = (emoji: string): string => emoji.replaceAll('\ufe0f', '');

/** A message's text as its readers see it. Within a word or a number, as in `1:100:2`, a shortcode stays. */
export const withEmoji = (text: string): string =>
  text.replace(new RegExp(String.raw`(?<!\w)${SHORTCODE}`, 'g'), (code) => emojiOf(code) ?? code);

function emojiOf(code: string): string | undefined {
  const name = code.slice(1, -1);
  const tone = /^skin-tone-([2-6])$/.exec(name)?.[1];
  if (tone) return String.fromCodePoint(FIRST_SKIN_TONE + Number(tone) - 2);
  return Object.hasOwn(nameToEmoji, name) ? nameToEmoji[name] : undefined;
}

/**
 * What stood in each text input, by block id. Slack does not say whether it returns `&` as an entity or an emoji as
 * its shortcode, so that is read from the form as a whole, and undone. It may respell its echo of the prefilled texts
 * in the same way, so `prefilled` outranks that.
 */
export function typedTexts(form: SubmittedView, prefilled?: Map<string, string>): Map<string, string> {
  const boxes = boxesOf(form).map((box) => ({ ...box, initial: prefilled?.get(box.id) ?? box.initial }));
  const initial = boxes.flatMap((box) => (box.returned === '' ? [] : box.initial)).join('\n');
  const returned = boxes.map((box) => box.returned).join('\n');
  const escaped =
    !/[<>]|&(?!amp;|lt;|gt;)/.test(returned) &&
    markupDistance(initial, unescapeMarkup(returned)) <= markupDistance(initial, returned);
  const coded = !emojiIn(returned).some(
    (emoji) => /\p{Extended_Pictographic}/u.test(emoji) && emojiToName[emoji],
  );

  return new Map(
    boxes.map((box) => {
      const text = escaped ? unescapeMarkup(box.returned) : box.returned;
      return [box.id, coded ? restoreEmoji(box.initial, text) : text];
    }),
  );
}

/** How many entities and bare `&`, `<` and `>` one text has that the other has not. */
function markupDistance(a: string, b: string): number {
  const surplus = new Map<string, number>();
  for (const [text, step] of [
    [a, 1],
    [b, -1],
  ] as const) {
    for (const [mark] of text.matchAll(/&(?:amp;)*(?:[lg]t;)?|[<>]/g))
      surplus.set(mark, (surplus.get(mark) ?? 0) + step);
  }
  return [...surplus.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}

/** Lines up the emoji and shortcodes of both texts. Each that was there before gets its old spelling back. */
function restoreEmoji(initial: string, returned: string): string {
  // Shortcodes that are expected are found first, so that `10:30:tada:` is not read as `:30:`.
  const names = emojiIn(initial).flatMap((emoji) => emojiToName[emoji]?.replace('+', '\\+') ?? []);
  const expected = new RegExp(`(:(?:${[...new Set(names), 'skin-tone-[2-6]'].join('|')}):)`);
  const symbol = new RegExp(`(${SHORTCODE}|${EMOJI})`, 'u');
  /** Text at the even places, and symbols at the odd ones. */
  const cut = (text: string): string[] =>
    text.split(expected).flatMap((piece, index) => (index % 2 === 1 ? piece : piece.split(symbol)));
  const symbolsOf = (pieces: string[]): string[] => pieces.filter((_piece, index) => index % 2 === 1);

  const pieces = cut(returned);
  const before = symbolsOf(cut(initial));
  // Slack has names of its own for some emoji, so a new shortcode that is not known here may be any of them.
  const comparator = (was: string, now: string): boolean =>
    was === now ||
    (!was.startsWith(':') &&
      now.startsWith(':') &&
      (emojiOf(now) ? bare(emojiOf(now) ?? '') === bare(was) : !before.includes(now)));

  let old = 0;
  let at = 1;
  for (const { added, removed, count } of diffArrays(before, symbolsOf(pieces), { comparator })) {
    if (removed) old += count;
    for (let step = 0; step < count && !removed; step++, at += 2) {
      const code = pieces[at] ?? '';
      const withinAWord = /\w$/.test(pieces[at - 1] ?? '') && /^\w/.test(pieces[at + 1] ?? '');
      pieces[at] =
        (added ? (withinAWord || before.includes(code) ? undefined : emojiOf(code)) : before[old++]) ?? code;
    }
  }
  return pieces.join('');
}
