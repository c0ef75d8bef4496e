const LONGEST_LINE = 400;
const LOCALES = 'en de fr es it pt nl sv da nb fi pl cs ru uk tr'.split(' ');
const LEADS = 'on am le el il giorno op em den på dne w dniu dnia в the at'.split(' ');
const WROTE =
  /wrote|writes|schrieb|a écrit|escribió|ha scritto|escreveu|schreef|skrev|kirjoitti|napisał|napsal|писал|пишет|yazdı|写道|寫道|書きました|작성/iu;
const ADDRESS = /[^\s<>@]@[^\s<>@]+\.\p{L}{2}/u;
const DATE = /\b(?:19|20)\d\d(?!\d)|\d[:.]\d\d\b|\d\/\d\d?\/\d\d/;

/** Attributions that start with the sender's name instead of a date. */
const NAME_FIRST =
  /^(?:quoting [^<>]{0,40}<\S+@\S+>|(?:[^\s,.!]+ ){0,3}(?:<\S+@\S+> (?:wrote|writes|schrieb am [\p{L}\d., ]{8,40}\d:\d\d)|さんは書きました))[:：]$/iu;

const BANNER =
  /^(?:[-_]{2,} ?(?:original|forwarded|reply|ursprüngliche|weitergeleitete|message|mensaje|messaggio|mensagem|oorspronkelijk|ursprungligt|oprindelig|opprinnelig|alkuperäinen|oryginalna|původní|исходное|пересылаемое)[\p{L}' -]{0,25}[-_]{2,}|begin forwarded message:)$/iu;
const FIELD = /^\*?(\p{L}[\p{L} -]{0,20}?) ?\*?[:：]/u;
const FROM = /^(?:from|von|de|da|van|från|fra|od|от|від|lähettäjä|kimden|发件人|寄件者|差出人|보낸 사람)$/iu;
const FIRST_FIELD = /^(?:date|sent|subject|to|message du)$/i;

let leadingWords: Set<string> | undefined;

/** Words that may stand before the first digit of an attribution: "On", and the names of days and months. */
function mayLead(word: string): boolean {
  leadingWords ??= new Set([
    ...LEADS,
    ...LOCALES.flatMap((locale) =>
      (['short', 'long'] as const).flatMap((width) => {
        const format = new Intl.DateTimeFormat(locale, { weekday: width, month: width, day: 'numeric' });
        return Array.from({ length: 24 }, (_, step) => format.format(step * 16 * 86_400_000)).flatMap(
          wordsOf,
        );
      }),
    ),
  ]);
  return leadingWords.has(word);
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/\p{L}+/gu) ?? [];

/** "On 3 March 2026, Ana wrote:", in any of its languages and wrapped over up to three lines. */
function attributionLength(lines: string[]): number {
  const [first = ''] = lines;
  if (NAME_FIRST.test(first)) return 1;
  if (/ <\S+@\S+> schrieb am /.test(first) && NAME_FIRST.test(`${first} ${lines[1]}`)) return 2;
  if (!DATE.test(first) || !wordsOf(first.slice(0, first.search(/\d/))).every(mayLead)) return 0;
  for (let length = 1; length <= 3 && lines[length - 1]; length++) {
    // A dated line that someone typed above the attribution is not its beginning.
    if (length > 1 && attributionLength(lines.slice(length - 1)) > 0) return 0;
    const text = lines.slice(0, length).join(' ');
    if (/(?:[:：]|wrote ?-+)$/.test(text)) return WROTE.test(text) || ADDRESS.test(text) ? length : 0;
  }
  return 0;
}

/** Outlook's "From:", "Sent:", "To:", "Subject:" block. A date is required, or it may be a reviewer's corrections. */
function fieldBlockLength(lines: string[]): number {
  const labels = lines.map((line) => FIELD.exec(line)?.[1]);
  if (!FROM.test(labels[0] ?? '') && !FIRST_FIELD.test(labels[0] ?? '')) return 0;
  let length = 1;
  while (labels[length] || (lines[length] && labels[length + 1])) length++;
  const fields = labels.slice(0, length).filter((label) => label !== undefined);
  const senders = fields.filter((label) => FROM.test(label)).length;
  const repeats = new Set(fields.map((label) => label.toLowerCase())).size < fields.length;
  const dated = lines.slice(0, length).some((line, at) => labels[at] && DATE.test(line));
  return senders === 1 && fields.length >= 3 && dated && !repeats ? length : 0;
}

/** The number of lines from `at` that introduce a quoted message, or 0. */
export function quoteHeadLength(lines: string[], at: number): number {
  if (!lines[at]) return 0;
  const next = lines.slice(at, at + 10).map((line) => (line.length > LONGEST_LINE ? '' : line));
  if (BANNER.test(next[0] ?? '')) return 1;
  return (
    fieldBlockLength(next) || attributionLength([next[0]?.replace(/^-{2,} /, '') ?? '', ...next.slice(1, 3)])
  );
}
