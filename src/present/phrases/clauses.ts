import { FRIENDLY_EMOJI, UNFRIENDLY_EMOJI } from './emoji.ts';
import { GRAMMARS, holds, LONGEST, normalised, parse, type Grammar, type Role } from './grammar.ts';

/** The words between two punctuation marks, line ends or emoji. */
export interface Clause {
  /** Normalised. Empty before a mark that opens the text. */
  words: string;
  /** All the marks that follow it. */
  mark: string;
  /** Its offset in the text. */
  start: number;
  /** The offset past its marks. */
  end: number;
  /** What its phrases do, or `undefined` if any word is not understood. */
  roles: Role[] | undefined;
  grammar?: Grammar;
}

const PAUSE = String.raw`[.,!;\n–—。、，．！]|(?<=^|\s)-+(?=\s|$)`;
// The colons of a shortcode that is not known are no marks, so that it stays in its clause as an unknown word.
const COLON = String.raw`:(?<!:[\w+-]{1,40}:)(?![\w+-]{1,40}:)|：`;
const BECAUSE = GRAMMARS.flatMap(({ language }) => language.because ?? []).join('|');
const MARK = new RegExp(
  [FRIENDLY_EMOJI, UNFRIENDLY_EMOJI, PAUSE, COLON, '[?？…]', String.raw`(?<=\p{L})-+(?=\s)`, BECAUSE].join(
    '|',
  ),
  'giu',
);
const PLAIN_MARK = new RegExp(`${FRIENDLY_EMOJI}|${PAUSE}`, 'giu');

/** Whether the marks ask, or trail off. */
export const isDoubtful = (mark: string): boolean => /[?？…]|[.。]\s*[.。]/.test(mark);

/** Whether the marks may stand in an approval. */
export const isPlain = (mark: string): boolean =>
  !isDoubtful(mark) && !normalised(mark.replace(PLAIN_MARK, ''));

type Reading = Pick<Clause, 'roles' | 'grammar'>;

/** One reply's clauses are asked for several times, and an unknown one costs a try of every pattern. */
const recent = new Map<string, Reading>();

function readWords(words: string): Reading {
  if (recent.size > 500) recent.clear();
  const reading = recent.get(words) ?? readInFirstLanguageThatFits(words);
  recent.set(words, reading);
  return reading;
}

function readInFirstLanguageThatFits(words: string): Reading {
  for (const grammar of GRAMMARS) {
    const roles = parse(words, grammar);
    if (roles) return { roles, grammar };
  }
  return { roles: undefined };
}

/** Reads a clause, which may end in the name of someone who is greeted or thanked: "Thanks Ada". */
function read(typed: string): Reading {
  if (typed.length > LONGEST) return { roles: undefined };
  const reading = readWords(normalised(typed));
  const [, before, name] = /^(.+) (\p{Lu}\p{Ll}+|@[\w.-]+)$/u.exec(typed.trim()) ?? [];
  if (reading.roles || !before || !name) return reading;
  const unnamed = readWords(normalised(before));
  if (unnamed.roles?.at(-1) !== 'greets') return reading;
  return holds(name, 'reservations') || holds(name, 'conditions') || holds(name, 'mentions')
    ? reading
    : unnamed;
}

/** The clauses that begin within the first `LONGEST` characters. */
export function clausesOf(text: string): Clause[] {
  const clauses: Clause[] = [];
  let start = 0;
  function add(wordsEnd: number, end: number): void {
    const typed = text.slice(start, wordsEnd);
    const words = normalised(typed);
    const last = clauses.at(-1);
    if (!words && last) Object.assign(last, { mark: last.mark + text.slice(start, end), end });
    else clauses.push({ words, mark: text.slice(wordsEnd, end), start, end, ...read(typed) });
    start = end;
  }
  for (const mark of text.matchAll(MARK)) {
    add(mark.index, mark.index + mark[0].length);
    if (start > LONGEST) return clauses;
  }
  add(text.length, text.length);
  return clauses;
}
