import { isPlainObject, type Json } from '../content/json.ts';
import { fieldName, withEmbedded } from './embedded.ts';
import { looseText } from './spelling.ts';
import { stringsOf } from './variables.ts';

/** It ends where markup or Markdown would end it, and at a `%` that is no escape. */
const LINK = /\b(?:https?:\/\/|mailto:)(?:[^\s%"<>)\]]|%[\da-f]{2})+/g;
const SIGN =
  /[%\u066a]|パーセント|(?<![a-z])(?:p(?:er|or|our)[ -]?ci?ent[os]?|pro[csz]ent|percentage points?|pct)\b/g;
/** Markdown's emphasis may stand between the number and the sign. `6 0%`, and a number after hidden words, are none. */
const NUMBER_BEFORE =
  /(?<![\d.,\]]|\d[*_]+|\b\d (?=\d\b))(?:(\d+) ?- ?)?(\d+(?:[.,]\d{1,2}|\.\d+)?)[ *_+-]*$/;
const LOOK_BACK = 40;
const PERCENT_FIELD = /%|percent(?!ile)|pct/i;

function inText(written: string): number[] {
  const loose = looseText(written);
  if (loose.search(SIGN) < 0) return [];
  const text = loose.replace(LINK, ' ');
  return Array.from(text.matchAll(SIGN)).flatMap(({ index }) => {
    const before = text.slice(Math.max(0, index - LOOK_BACK), index).replace(/(?<!\d)[.,]/g, ' ');
    const [, from, digits] = NUMBER_BEFORE.exec(before) ?? [];
    if (digits === undefined || digits.length > LOOK_BACK / 2)
      throw new Error('The draft has a percentage that is not a plain number such as 15%.');
    return [...(from ? [Number(from)] : []), Number(digits.replace(',', '.'))];
  });
}

function inFields(value: Json, isPercent = false): number[] {
  if (Array.isArray(value)) return value.flatMap((item) => inFields(item, isPercent));
  if (!isPlainObject(value)) return isPercent ? [Math.abs(parseFloat(`${value}`))].filter(Boolean) : [];
  return Object.entries(value).flatMap(([key, item]) => [
    ...(/\d ?%/.test(key) ? inText(key) : []),
    ...inFields(item, PERCENT_FIELD.test(fieldName(value, key))),
  ]);
}

/**
 * Every percentage that a value states: 60 for `60%`, `60 percent`, `6<b>0</b>&#37;` and `percent_off: 60`.
 * @throws If one has no plain number, as `sixty percent` has none.
 */
export function percentagesIn(value: Json): number[] {
  // The source of an HTML body is left out, for the widths in it.
  const texts = stringsOf(value).flatMap(({ source, shown, isHtml }) => [isHtml ? '' : source, shown ?? '']);
  return [...new Set([...texts.flatMap(inText), ...inFields(withEmbedded(value))])];
}
