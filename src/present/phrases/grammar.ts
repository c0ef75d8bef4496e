import type { Language, Phrases } from './language.ts';
import { dutch } from './languages/dutch.ts';
import { english } from './languages/english.ts';
import { french } from './languages/french.ts';
import { german } from './languages/german.ts';
import { italian } from './languages/italian.ts';
import { japanese } from './languages/japanese.ts';
import { nordic } from './languages/nordic.ts';
import { portuguese } from './languages/portuguese.ts';
import { spanish } from './languages/spanish.ts';

const OTHER_LANGUAGES = [german, french, spanish, portuguese, italian, dutch, japanese, nordic];

export type Role = keyof Phrases;
const ROLES: Role[] = [
  'refuses',
  'approves',
  'goesAhead',
  'praises',
  'agrees',
  'balks',
  'regrets',
  'greets',
  'thanksFor',
  'closes',
  'asides',
  'please',
  'joins',
];

/** No plain yes or no is longer, and the bound keeps the work on one clause constant. */
export const LONGEST = 300;

/** The patterns as one, in which an accent outside brackets is optional and "ü" may be typed "ue". */
function anyOf(patterns: string[] = ['(?!)']): string {
  const source = patterns.join('|').replace(/\[[^\]]*\]|[à-ÿ]/g, (match) => {
    if (match.length > 1) return match;
    const bare = match.normalize('NFD').charAt(0);
    return 'äöü'.includes(match) ? `(?:${match}|${bare}e?)` : `[${match}${bare}]`;
  });
  return `(?:${source})`;
}

/** A language, compiled. */
export interface Grammar {
  language: Language;
  /** The patterns are kept apart, because one large pattern takes far longer to compile. */
  phrases: { role: Role; opens: RegExp; whole: RegExp }[];
  fillers: RegExp;
  misleading: RegExp;
  conditions: RegExp;
  hedges: RegExp;
  startsWithHedge: RegExp;
  reservations: RegExp;
  mentions: RegExp;
}

function compile(language: Language): Grammar {
  const [start, end] = language.unspaced ? ['', ''] : [String.raw`(?<!\p{L})`, String.raw`(?!\p{L})`];
  const words = (patterns?: string[]): RegExp => new RegExp(start + anyOf(patterns) + end, 'mu');
  return {
    language,
    phrases: ROLES.flatMap((role) =>
      (language[role] ?? []).map((phrase) => ({
        role,
        opens: new RegExp(`^${anyOf([phrase])}`),
        whole: new RegExp(`^${anyOf([phrase])}$`),
      })),
    ),
    fillers: new RegExp(words(language.fillers), 'gu'),
    misleading: words(language.misleading),
    conditions: words(language.conditions),
    hedges: words(language.hedges),
    startsWithHedge: new RegExp(
      `^(?:only |but )?(?:${anyOf(language.conditions)}|${anyOf(language.hedges)})${end}`,
      'u',
    ),
    reservations: words(language.reservations),
    mentions: new RegExp(anyOf(language.mentions), 'mu'),
  };
}

const ENGLISH = compile(english);
export const GRAMMARS: Grammar[] = [ENGLISH, ...OTHER_LANGUAGES.map(compile)];

/** The languages that these clauses are in, and English, which people mix into any. */
export const grammarsOf = (clauses: { grammar?: Grammar }[]): Grammar[] => [
  ENGLISH,
  ...clauses.flatMap(({ grammar }) => grammar ?? []),
];

/** Text as the patterns expect it: lower case, plain letters and apostrophes, and no bold or code marks. */
export const normalised = (text: string): string =>
  text
    .replace(/[‘’´]/g, "'")
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*_`¡]/g, '')
    .replace(/[^\S\n]+/g, ' ')
    .trim();

/** Whether the text holds one of those words, in any of these languages. */
export function holds(
  text: string,
  words: 'misleading' | 'conditions' | 'hedges' | 'reservations' | 'mentions',
  grammars: Grammar[] = GRAMMARS,
): boolean {
  const spaced = normalised(text);
  const unspaced = spaced.replaceAll(' ', '');
  return grammars.some((grammar) => grammar[words].test(grammar.language.unspaced ? unspaced : spaced));
}

/** The roles of the phrases that begin a clause, the longest phrase first, each with the words that follow it. */
function* firstPhrases(words: string, { language, phrases }: Grammar): Generator<[Role, string]> {
  const candidates = phrases.filter(({ opens }) => opens.test(words));
  if (candidates.length === 0) return;
  for (let end = words.length; end > 0; end = language.unspaced ? end - 1 : words.lastIndexOf(' ', end - 1)) {
    const role = candidates.find(({ whole }) => whole.test(words.slice(0, end)))?.role;
    if (role) yield [role, words.slice(end).trimStart()];
  }
}

const wordsOf = (clause: string, { language }: Grammar): string =>
  language.unspaced ? clause.replaceAll(' ', '') : clause;

/** The roles of a normalised clause's phrases, if it is made of this language's phrases and nothing else. */
export function parse(clause: string, grammar: Grammar): Role[] | undefined {
  const deadEnds = new Set<string>();
  function rolesOf(words: string): Role[] | undefined {
    if (!words) return [];
    if (deadEnds.has(words)) return undefined;
    for (const [role, rest] of firstPhrases(words, grammar)) {
      const roles = rolesOf(rest);
      if (roles) return [role, ...roles];
    }
    deadEnds.add(words);
    return undefined;
  }
  const words = wordsOf(clause, grammar);
  const bare = words.replace(grammar.fillers, '').replace(/ {2,}/g, ' ').trim();
  return rolesOf(words) ?? (bare ? rolesOf(bare) : undefined);
}

/** The role of the longest phrase that a normalised clause begins with, past any "please" or "sorry". */
export function openingRole(clause: string, grammar: Grammar): Role | undefined {
  const [role, rest] = firstPhrases(wordsOf(clause, grammar), grammar).next().value ?? [];
  return role === 'please' || role === 'regrets' ? openingRole(rest, grammar) : role;
}
