import { isHtmlPath } from '../html/bodies.ts';
import { readableHtml } from '../html/readable.ts';
import { isPlainObject, type Json } from '../json.ts';

const HELLO =
  'hi|hello|hey|dear|good (?:morning|afternoon|evening)|hallo|guten tag|sehr geehrte[r]?|liebe[r]?|bonjour|hola|ciao|olá|hej';
const TITLE = String.raw`(?:mrs?|ms|dr|prof|herr|frau)\.?`;
const GREETING = new RegExp(
  String.raw`^[ \t]{0,8}(${HELLO})(?![^\s,!:])((?: ${TITLE}(?![^\s,]))?)([^,!:\n]{0,60})([,!:]|$)`,
  'imu',
);
const HTML_GREETING = new RegExp(String.raw`(?<=^|>)\s{0,200}(?:${HELLO})(?![^\s,!:<&])[^]{0,2000}`, 'iu');
/** What a spreadsheet, pandas or a script writes for a missing value. Case counts: Nan and Null are people's names. */
const NO_VALUE = /(?:^|\s)(?:nan|NaN|NaT|None|null|NULL|nil|undefined|<NA>|N\/A|n\/a)(?=$|\s|\.$)/;
/** A spreadsheet looks up an empty cell as 0, and a dash or a column's own name is no name either. */
const NO_NAME = /^(?:0|[-–—?]+|(?:first|full|last)[ _]?name|[fl]name)$/i;
/** A greeting may run on into its first sentence: "Hi Sam - a question", "Hi Sam. We". */
const NAME_END = /(?:^|\s)[-–—]\s.*|\.(?:\s.*)?$/;
const FAILED_CELL =
  /#(?:N\/A\b|NV\b|NAME\?|(?:REF|VALUE|WERT|BEZUG|DIV\/0|NUM|NULL|SPILL|ERROR)!)|\[object Object\]|\p{Sc}(?:nan|NaN|undefined)\b|\b(?:nan|NaN|undefined|None|null)%|(?<=\b(?:for|at|on|in|of|have|has) )nan(?![\p{L}\p{N}'’-])|(?<=\b(?:on|by|until|since) )(?:NaT|Invalid Date)\b|^(?:nan|NaN)(?=$|:|['’]s )/gu;
const TOTAL = /^(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe|ergebnis)?|totale|totaal):?$/i;

export interface Greeting {
  /** Such as "Hi Sam,". */
  line: string;
  /** Without a title such as "Dr". */
  name: string;
  /** A gap stands where the name should. */
  lacksName: boolean;
}

/** The first line of a text, or of an HTML body's words, that greets someone. */
export function greetingIn(text: string, path: string): Greeting | undefined {
  // Only the greeting's own markup is parsed, since a campaign's screens ask this of every draft.
  const found = GREETING.exec(isHtmlPath(path) ? readableHtml(HTML_GREETING.exec(text)?.[0] ?? '') : text);
  if (!found) return undefined;
  const [line, hello = '', title = '', rest = '', end = ''] = found;
  // French puts a space before "!" and ":".
  const isSpaced = rest !== '' && (end === ',' || (end !== '' && !/^bonjour$/i.test(hello)));
  // "Hi - a question" has one space by design, and "Hi  - a question" a second where the name was.
  const hasGap = rest.trim() === '' ? isSpaced : /^(?:\s\s|\s\.(?!\.))/.test(rest);
  const name = rest.trim().replace(NAME_END, '').trim();
  const needsName = title !== '' || /^dear$/i.test(hello);
  return { line: line.trim(), name, lacksName: name === '' && (hasGap || needsName) };
}

/** What a mail merge leaves where a cell was empty or failed: `Hi ,`, `Hi nan,`, `#N/A`, `€NaN`. */
export function findMissingValues(text: string, path: string): string[] {
  const greeting = greetingIn(text, path);
  // "Hello null is not allowed here" greets nobody.
  const isFaulty =
    greeting &&
    (greeting.lacksName ||
      NO_NAME.test(greeting.name) ||
      (greeting.name.split(' ').length <= 3 && NO_VALUE.test(greeting.name)));
  return [...(isFaulty ? [`“${greeting.line}”`] : []), ...(text.match(FAILED_CELL) ?? [])];
}

/** A spreadsheet's last row, sent as a draft. A company called Total has an address, which such a row lacks. */
export function findTotalRow(text: string, path: string, content: Json): string[] {
  if (!isPlainObject(content) || path.lastIndexOf('/') !== 0) return [];
  const label = [text.trim(), greetingIn(text, path)?.name ?? ''].find((words) => TOTAL.test(words));
  if (label === undefined) return [];
  if (!rows.has(content)) rows.set(content, isRowWithoutRecipient(content));
  return rows.get(content) || /grand|sub/i.test(label) ? [`“${label}”`] : [];
}

/** By content, since each of its fields may say "Total". */
const rows = new WeakMap<object, boolean>();

function isRowWithoutRecipient(content: object): boolean {
  const cells = Object.entries(content);
  const recipients = cells.filter(([key]) => /^to$|mail|phone/i.test(key)).map(([, value]) => value);
  return recipients.length > 0
    ? !/@|\d{5}|\+\d/.test(JSON.stringify(recipients))
    : cells.some(([, value]) => value === '');
}
