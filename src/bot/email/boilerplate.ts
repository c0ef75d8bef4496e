const DEVICE =
  '(?:i?phone|ipad|ipod|android|galaxy|samsung|pixel|huawei|xiaomi|blackberry|smartphone|mobile|device|tablet|' +
  'outlook|mail|gmail|yahoo|proton|aol|spark|superhuman|windows|mac|ios|apple|watch|verizon|t-mobile|at&t|' +
  'secure|email|app|the|my|an?|for|on|für|pour|para|[45]g|lte|s?\\d{1,2})';
const SENT_FROM =
  '(?:sent (?:from|with|via|using)|get|von meinem|gesendet (?:von|mit)(?: meinem)?|envoyé (?:de|depuis|à partir de)(?: mon)?|' +
  'enviado (?:desde|do|de)(?: mi| meu)?|inviato da|verzonden (?:vanaf|met)(?: mijn)?|verstuurd vanaf mijn|' +
  'skickat från(?: min)?|sendt fra min|télécharger|obtener|отправлено (?:с|из))';

/** Whole lines that mail programs add. Each pattern is a closed list of words, so it cannot swallow typed text. */
const STOCK_LINE = new RegExp(
  `^(?:${[
    `${SENT_FROM}(?:,? ${DEVICE}){1,8}(?: gesendet)?(?:[.,;]| -)?(?: (?:please )?(?:excuse|forgive|pardon) (?:any |the |my )?(?:brevity|typos)(?: (?:and|or) (?:any )?(?:brevity|typos))?)?`,
    'please (?:consider|think of|think about) the environment before printing(?: this (?:e-?mail|message))?',
    'virus-free\\. ?www\\.av(?:ast|g)\\.com',
    'this e-?mail has been (?:checked|scanned) for viruses(?: and malware)?(?: by [\\w. ]{1,40})?',
    '\\[(?:cid|image):[^\\]]*\\]',
    '[-_=*~—]{2,}',
  ].join('|')})\\.?$`,
  'iu',
);

const HEADING =
  /^[* ]*(?:(?:confidentiality|legal|important|privacy|e-?mail) (?:notice|note|disclaimer|statement)|disclaimer|confidential(?:ity)?|notice|important|(?:wichtiger )?hinweis)[* ]*(?::[* ]*|$)/i;
const OPENING =
  /^(?:this (?:e-?mail|message|communication|transmission|electronic)|the (?:information|contents?) (?:contained|transmitted|in|of)|if you (?:are not|have received|received)|any (?:views|opinions|unauthori[sz]ed)|diese (?:e-?mail|nachricht)|ce (?:message|courriel|e-?mail)|este (?:mensaje|correo)|[\p{L}&. ]{2,50} is (?:a (?:limited )?company )?registered in)/iu;
const LEGAL_TERMS = [
  /confiden[tc]i|vertraulich/i,
  /privileged|rechtlich geschützt/i,
  /intended (?:only|solely|exclusively|for|recipient)|addressee|adressat|destinata/i,
  /in error|by mistake|irrtümlich|par erreur|por error/i,
  /liability|warrant|viruses/i,
  /notify (?:the sender|us|the system)|absender|expéditeur|remitente/i,
  /unauthori[sz]ed|prohibited|unbefugt|interdit|prohibid/i,
  /views|opinions/i,
  /those of/i,
  /registered in/i,
  /registered (?:office|number|address)|company (?:number|no)/i,
];
const LEGAL_ASIDE = /\b(?:delete|destroy|disclos|distribut|disseminat|copy|copies|monitor|thank you|vat\b)/i;
const PERSONAL =
  /\?|\b(?:i|me|my|p\.?s|draft|remove|change|replace|reword|add|fix|until|wait|hold|before sending|(?:do not|don't) send)\b|[%€$£]/i;

/** A legal footer starts like one, has only stock legal sentences, and says nothing about the draft. */
function isDisclaimer(paragraph: string): boolean {
  const text = paragraph.replace(HEADING, '').trim();
  if (text.length > 3000 || !OPENING.test(text) || PERSONAL.test(text)) return false;
  const isLegal = (sentence: string): boolean =>
    LEGAL_ASIDE.test(sentence) || LEGAL_TERMS.some((term) => term.test(sentence));
  return (
    LEGAL_TERMS.filter((term) => term.test(text)).length >= 2 &&
    text.split(/(?<=\p{Ll}{3}[.!]) |(?<=[.!]) (?=\p{Lu}\p{Ll})/u).every(isLegal)
  );
}

/** How many lines, from `at` on, are a device's signature, a rule or a legal footer. Zero if none. */
export function boilerplateLength(lines: string[], at: number): number {
  const line = lines[at] ?? '';
  if (line.length < 300 && STOCK_LINE.test(line.replace(/ ?<https?:[^\s<>]*>/g, ''))) return 1;
  if (!HEADING.test(line) && !OPENING.test(line)) return 0;

  const next = lines.slice(at, at + 30);
  const bodyAt = !line.replace(HEADING, '') && !next[1] ? 2 : 0;
  const blank = next.indexOf('', bodyAt);
  const paragraph = next.slice(0, blank < 0 ? undefined : blank);
  const text = paragraph.filter(Boolean).join(' ');
  const headed = line.replace(HEADING, '') ? text : text.slice(line.length);
  return isDisclaimer(headed) ? paragraph.length : 0;
}
