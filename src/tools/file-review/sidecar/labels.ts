const SPELLINGS = [
  ['BLOCKER', /^block(ers?|ing|ed)$/],
  ['MAJOR', /^majors?$/],
  ['MINOR', /^minors?$/],
  ['NIT', /^nit(pick)?s?$/],
  ['EDIT', /^edits?$/],
  ['NOTE', /^notes?$/],
  ['APPROVE', /^approved?$/],
  ['REJECT', /^reject(ed|ion)?$/],
  ['RESOLVED', /^resolved?$/],
] as const;

export type Kind = (typeof SPELLINGS)[number][0];

export const KIND_LIST = 'BLOCKER, MAJOR, MINOR, NIT, EDIT, NOTE, APPROVE, REJECT or RESOLVED';

const OBJECTION = String.raw`(?:BLOCKERS?|MAJOR|REJECT(?:ED)?)`;
const UNDENIED = String.raw`(?<![\p{L}\d]|\b(?:[Nn]ot?|NOT?|[Nn]on|NON|longer)(?: an?| A)?[ -][*_]{0,3})`;
const WEIGHT = String.raw`[\s*_]{0,4}(?:${OBJECTION}|blocking)[\s*_!]{0,4}`;
const OPENING = String.raw`^[^\p{L}]{0,9}`;
const SHOUTED = new RegExp(String.raw`${UNDENIED}${OBJECTION}(?![\p{L}\d])`, 'u');

/** The ways in which people mark a line as an objection without giving it a heading. */
const LABELS = [
  // "but blocker: the price", "major (b2)", "blocker - wrong"
  String.raw`${UNDENIED}${OBJECTION}[*_\])]{0,3}(?: ?:| [-–—] |\W{1,3}b\d+\b)`,
  // "(blocker)", "[MAJOR]", a table's cell, an HTML tag
  String.raw`[(\[|>]${WEIGHT}[)\]|<]`,
  // "Severity: major", "Verdict: reject, because"
  String.raw`\b(?:severity|priority|verdict|decision|status)[*_ ]{0,3}[:=]${WEIGHT}(?![\p{L}\d])`,
  // "The price is wrong - blocker", "This is a blocker."
  String.raw`(?: [-–—] ${WEIGHT}\.?$|\b(?:is|['’]s)(?: still)? a[ *_]{1,3}blocker\b)`,
  // "Major issue:", "**Blocking concern** in b2"
  String.raw`${OPENING}(?:major|blocking|critical) (?:issue|concern|problem|objection)s?(?: ?[:*(]| [-–—] | (?:in|on) b\d|$)`,
  String.raw`${OPENING}(?:critical[*_]{0,2}:|(?:not approved|changes requested)[*_]{0,2}(?:[.:!]|$))`,
].map((pattern) => new RegExp(pattern, 'iu'));
// "BLOKER b2", "MAJR: wrong"
const MISSPELT = new RegExp(
  String.raw`${OPENING}(?:BLO[CK]|MAJ|REJ|CRIT)\p{Lu}{0,6}(?: ?:|\W{1,3}[bB]\d)`,
  'u',
);

export interface Label {
  /** Absent when the line names no kind that we know. */
  kind?: Kind;
  block?: string;
  /** What follows the kind and the block id. */
  rest: string;
  objects: boolean;
  /** How many `#` start the line. */
  level: number;
  /** Only emphasis precedes the kind: no checkbox, strikethrough or sign that could negate it. */
  plain: boolean;
}

export const isObjection = (kind: Kind | undefined): boolean =>
  kind === 'BLOCKER' || kind === 'MAJOR' || kind === 'REJECT';

/** Whether an objection is labelled somewhere within a line, as in "Fine, but blocker: the price". */
export function labelsObjection(text: string): boolean {
  const line = visible(text).trim();
  return MISSPELT.test(line) || LABELS.some((label) => label.test(line));
}

export const namesObjection = (text: string): boolean => SHOUTED.test(visible(text)) || labelsObjection(text);

const visible = (text: string): string => text.replace(/[\p{Cf}\p{M}]/gu, '').normalize('NFKC');

const START = /^((?:[^\p{L}]|(?<=\[)x(?=\]))*)(?:b(\d+)[^\p{L}\d]+)?(\p{L}+?(?=b\d|[^\p{L}]|$))?/iu;
const BLOCK_ID = /^([^\p{L}\d]*)(?:(?:on|in|at) )?(?:block ?b?|b)(\d+)(?![\p{L}\d])/iu;
const SEPARATOR = /^(?:[\s*_#:.,;!)\]=]|`(?!\S)|[-–—]+(?!\d))+/;

/**
 * Reads a line as the start of an entry. Any heading is one. So is a line without `#` that is labelled as an
 * objection, or that holds nothing but a kind and stands at the start of a paragraph. Outside a heading's text,
 * so is "nit: a comma".
 */
export function readLabel(line: string, startsParagraph: boolean, underHeading = true): Label | undefined {
  const head = visible(line.trimStart().slice(0, 300));
  const [start = '', lead = '', early, word = ''] = START.exec(head) ?? [];
  const kind = SPELLINGS.find(([, spelling]) => spelling.test(word.toLowerCase()))?.[0];
  if (!kind && !/^#+\s|^##+\p{L}/u.test(head)) return undefined;
  const level = head.search(/[^#]|$/);

  const after = head.slice(start.length);
  const [place = '', between = '', late] = BLOCK_ID.exec(after) ?? [];
  const number = early ?? late;
  const rest = kind
    ? wordsAfter(line.trimStart(), start.length + place.length)
    : line.replace(/^[\s#]+/, '').trim();
  if (level === 0) {
    const alone = startsParagraph && !rest;
    const shouted = word === word.toUpperCase();
    const marked = number !== undefined || /^(?:\s*[:(\]*_!–—]|\s+-)/.test(after);
    const isLabel = isObjection(kind)
      ? alone || shouted || marked || (startsParagraph && /^blocker$/i.test(word))
      : alone ||
        (shouted && (number !== undefined || kind === 'RESOLVED')) ||
        (!underHeading && kind !== 'APPROVE' && /^[*_]*:/.test(after.slice(place.length)));
    if (!isLabel) return undefined;
  }
  return {
    ...(kind && { kind }),
    ...(number !== undefined && { block: `b${Number(number)}` }),
    rest,
    objects: isObjection(kind) || namesObjection(line),
    level,
    plain: /^[\s#*_]*$/.test(lead) && /^[\s*_:([-]*$/.test(between),
  };
}

/** The rest of the original line, after `visibleLength` characters of its normalised form. */
function wordsAfter(line: string, visibleLength: number): string {
  let at = 0;
  for (let seen = 0; seen < visibleLength && at < line.length;) {
    const character = String.fromCodePoint(line.codePointAt(at) ?? 0);
    seen += visible(character).length;
    at += character.length;
  }
  return line.slice(at).replace(SEPARATOR, '').trim();
}
