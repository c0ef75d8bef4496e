export type Kind =
  | 'BLOCKER'
  | 'MAJOR'
  | 'MINOR'
  | 'NIT'
  | 'EDIT'
  | 'NOTE'
  | 'APPROVE'
  | 'REJECT'
  | 'RESOLVED';

export const KIND_LIST = 'BLOCKER, MAJOR, MINOR, NIT, EDIT, NOTE, APPROVE, REJECT or RESOLVED';

const SPELLINGS: [Kind, RegExp][] = [
  ['BLOCKER', /^block(ers?|ing|ed)$/],
  ['MAJOR', /^majors?$/],
  ['MINOR', /^minors?$/],
  ['NIT', /^nit(pick)?s?$/],
  ['EDIT', /^edits?$/],
  ['NOTE', /^notes?$/],
  ['APPROVE', /^approved?$/],
  ['REJECT', /^reject(ed|ion)?$/],
  ['RESOLVED', /^resolved?$/],
];
const OBJECTION = String.raw`(?:BLOCKERS?|MAJOR|REJECT(?:ED)?)`;
const SHOUTED = new RegExp(String.raw`(?<![\p{L}\d])${OBJECTION}(?![\p{L}\d])`, 'u');
const LABELLED = new RegExp(
  String.raw`(?<![\p{L}\d]|\b(?:no|not|not an?|non)[ -])${OBJECTION}[*_\])]{0,3}(?: ?:|\W{1,3}b\d+\b)`,
  'iu',
);

/** A line that starts an entry, or seems to. */
export interface Label {
  /** Absent when the line names no kind that we know. */
  kind?: Kind;
  block?: string;
  /** What follows the kind and the block id. */
  rest: string;
  objects: boolean;
  /** Whether nothing but emphasis stands before the kind: no box, stroke or sign that could undo it. */
  plain: boolean;
}

export const isObjection = (kind: Kind | undefined): boolean =>
  kind === 'BLOCKER' || kind === 'MAJOR' || kind === 'REJECT';

/** Whether an objection is labelled somewhere within a line, as in "Fine, but blocker: the price". */
export const labelsObjection = (text: string): boolean => LABELLED.test(visible(text));

export const namesObjection = (text: string): boolean => SHOUTED.test(visible(text)) || labelsObjection(text);

const visible = (text: string): string => text.replace(/[\p{Cf}\p{M}]/gu, '').normalize('NFKC');

const START = /^((?:[^\p{L}]|(?<=\[)x(?=\]))*)(?:b(\d+)[^\p{L}\d]+)?(\p{L}+?(?=b\d|[^\p{L}]|$))?/iu;
const BLOCK_ID = /^([^\p{L}\d]*)(?:(?:on|in|at) )?(?:block ?b?|b)(\d+)(?![\p{L}\d])/iu;
const SEPARATOR = /^(?:[\s*_#:.,;!)\]=]|`(?!\S)|[-–—]+(?!\d))+/;

/**
 * Reads a line as the start of an entry. Any heading is one. So is a line without `#` that is labelled as an
 * objection, or that holds nothing but a kind and stands at the start of a paragraph.
 */
export function readLabel(line: string, startsParagraph: boolean): Label | undefined {
  const head = visible(line.trimStart().slice(0, 300));
  const [start = '', lead = '', early, word = ''] = START.exec(head) ?? [];
  const kind = SPELLINGS.find(([, spelling]) => spelling.test(word.toLowerCase()))?.[0];
  if (!kind && !/^#+\s/.test(head)) return undefined;

  const after = head.slice(start.length);
  const [place = '', between = '', late] = BLOCK_ID.exec(after) ?? [];
  const number = early ?? late;
  const rest = kind
    ? wordsAfter(line.trimStart(), start.length + place.length)
    : line.replace(/^[\s#]+/, '').trim();
  if (!head.startsWith('#')) {
    const alone = startsParagraph && !rest;
    const shouted = word === word.toUpperCase();
    const marked = number !== undefined || /^(?:\s*[:(\]*_!–—]|\s+-)/.test(after);
    const isLabel = isObjection(kind)
      ? alone || shouted || marked || (startsParagraph && /^blocker$/i.test(word))
      : alone || (shouted && (number !== undefined || kind === 'RESOLVED'));
    if (!isLabel) return undefined;
  }
  return {
    ...(kind && { kind }),
    ...(number !== undefined && { block: `b${Number(number)}` }),
    rest,
    objects: isObjection(kind) || namesObjection(line),
    plain: /^[\s#*_]*$/.test(lead) && /^[\s*_:([-]*$/.test(between),
  };
}

/** The line's own words, after so many characters of its visible form. */
function wordsAfter(line: string, visibleLength: number): string {
  let at = 0;
  for (let seen = 0; seen < visibleLength && at < line.length;) {
    const character = String.fromCodePoint(line.codePointAt(at) ?? 0);
    seen += visible(character).length;
    at += character.length;
  }
  return line.slice(at).replace(SEPARATOR, '').trim();
}
