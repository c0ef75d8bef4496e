import type { Json } from '../content/json.ts';
import { looseText } from './spelling.ts';
import { stringsOf } from './variables.ts';

const LINK = /\b(?:https?:\/\/|mailto:)\S+/g;
const SIGN = /[%\u066a]|(?<![a-z])(?:per[ -]?cent|pct)\b/g;
/** Markdown's emphasis may stand between the number and the sign. */
const NUMBER_BEFORE = /(?<![\d.,]|\d[*_]+)(\d+(?:[.,]\d{1,2}|\.\d+)?)[ *_+-]*$/;
const LOOK_BACK = 40;

/**
 * Every percentage that a value's strings state: 60 for `60%`, `60 percent` and `6<b>0</b>&#37;`.
 * @throws If one has no plain number, as `sixty percent` has none.
 */
export function percentagesIn(value: Json): number[] {
  return stringsOf(value).flatMap(({ source, shown = source }) => {
    const text = looseText(shown).replace(LINK, ' ');
    return Array.from(text.matchAll(SIGN), ({ index }) => {
      const before = text.slice(Math.max(0, index - LOOK_BACK), index).replace(/(?<!\d)[.,]/g, ' ');
      const digits = NUMBER_BEFORE.exec(before)?.[1];
      if (digits === undefined || digits.length > LOOK_BACK / 2)
        throw new Error('The draft has a percentage that is not a plain number such as 15%.');
      return Number(digits.replace(',', '.'));
    });
  });
}
