const DEVICE =
  '(?:i?phone|ipad|ipod|android|galaxy|samsung|pixel|huawei|xiaomi|blackberry|smartphone|mobile|device|tablet|' +
  'outlook|mail|gmail|yahoo|proton|aol|spark|superhuman|windows|mac|ios|apple|watch|verizon|t-mobile|at&t|' +
  'secure|email|app|the|my|an?|for|on|für|pour|para|[45]g|lte|s?\\d{1,2})';
const SENT_FROM =
  '(?:sent (?:from|with|via|using)|get|von meinem|gesendet (?:von|mit)(?: meinem)?|envoyé (?:de|depuis|à partir de)(?: mon)?|' +
  'enviado (?:desde|do|de)(?: mi| meu)?|inviato da|verzonden (?:vanaf|met)(?: mijn)?|verstuurd vanaf mijn|' +
  'skickat från(?: min)?|sendt fra min|télécharger|obtener|obter o|ottieni|отправлено (?:с|из))';

/** Whole lines that mail programs add. Each pattern is a closed list of words, so it cannot swallow typed text. */
const STOCK_LINE = new RegExp(
  `^(?:${[
    `${SENT_FROM}(?:,? ${DEVICE}){1,8}(?: gesendet)?(?:[.,;]| -)?(?: (?:please )?(?:excuse|forgive|pardon) (?:any |the |my )?(?:brevity|typos)(?: (?:and|or) (?:any )?(?:brevity|typos))?)?`,
    'please (?:consider|think of|think about) the environment before printing(?: this (?:e-?mail|message))?',
    "pensez à l['’]environnement avant d['’]imprimer(?: ce (?:message|courriel|mail))?",
    'bitte denken sie an die umwelt, bevor sie diese e-mail (?:aus)?drucken',
    'virus-free\\. ?www\\.av(?:ast|g)\\.com',
    'this e-?mail has been (?:checked|scanned) for viruses(?: and malware)?(?: by [\\w. ]{1,40})?',
    '\\[(?:cid|image):[^\\]]*\\]',
    '(?:\\[(?:(?:[\\w&-]+ ){0,3}(?:logo|icon|banner)|linkedin|twitter|x|facebook|instagram|youtube|signature_\\d+|https?:[^\\s\\]]+)\\] ?)+',
    '(?:iphone|ipad|android|スマートフォン)から送信',
    '(?:ios|android) 版 outlook を入手',
    'outlook (?:für|voor) (?:ios|android) (?:beziehen|herunterladen|downloaden)',
    '[-_=*~—]{2,}',
  ].join('|')})\\.?$`,
  'iu',
);

const HEADING =
  /^[* ]*(?:(?:confidentiality|legal|important|privacy|e-?mail) (?:notice|note|disclaimer|statement)|disclaimer|confidential(?:ity)?|notice|important|(?:wichtiger )?hinweis)[* ]*(?::[* ]*|$)/i;
const OPENING =
  /^(?:this (?:e-?mail|message|communication|transmission|electronic)|the (?:information|contents?) (?:(?:contained |transmitted )?(?:in|of|by|with) this (?:e-?mail|message|communication|transmission|electronic)|transmitted is)|if you (?:are not|have received|received)|any (?:views|opinions|unauthori[sz]ed)|diese (?:e-?mail|nachricht)|ce (?:message|courriel|e-?mail)|est[ea] (?:mensaje|correo|mensagem|e-?mail)|quest[oa] (?:messaggio|e-?mail)|(?:dit|deze) (?:bericht|e-?mail)|(?:[\p{L}&., ]{2,50}(?: is|(?:ltd|limited|plc|llp)[,.]?) (?:an? [a-z ]{0,30}(?:company|partnership),? )?)?(?:registered|incorporated|authori[sz]ed and regulated) (?:in|by|office))/iu;
/** Every legal footer says at least one of these, and a remark on the draft does not. */
const FORMULAS = [
  /intended (?:only|solely|exclusively|for|recipient)|(?:only|solely) for the|richtige adressat|bestemd voor|exclusiva?e?mente?|intention exclusive/i,
  /in error|by mistake|irrtümlich|par erreur|por error|por engano|per errore|abusievelijk|per (?:abuis|ongeluk)/i,
  /those of/i,
  /(?:registered|incorporated) in|regulated by/i,
  /registered (?:office|number|address|no)|(?:company|registration) (?:number|no)|\bno\.? ?\d{6}|number \w{0,2}\d{6}/i,
];
const LEGAL_TERMS = [
  ...FORMULAS,
  /confiden[tcz]i|vertraulich|vertrouwelijk|riservat/i,
  /privileg|rechtlich geschützt/i,
  /addressee|adressat|destinat[aá]|geadresseerde/i,
  /liability|warrant|viruses/i,
  /notify (?:the sender|us|the system)|absender|expéditeur|remitente|remetente|mittente|afzender/i,
  /unauthori[sz]ed|prohibited|unbefugt|interdit|prohibid|proibid|vietat|verboden/i,
  /views|opinions/i,
];
const LEGAL_ASIDE =
  /\b(?:delete (?:it|this (?:e-?mail|message))|destroy|disclosure|distribution|disseminat|copying|copies|monitor|thank you|privacy (?:policy|notice)|vat\b)/i;
const PERSONAL =
  /\?|\b(?:i|me|my|p\.?s|draft|paragraph|sentence|section|price|figures?|remove|change|replace|reword|add|fix|until|wait|hold|before sending|(?:do not|don't) send|not (?:\w+ ){1,3}to the (?:addressee|recipient|client|customer))\b|[%€$£]/i;

/** Whether a paragraph has a legal footer's terms and says nothing about the draft. */
const soundsLegal = (text: string): boolean =>
  !PERSONAL.test(text) && LEGAL_TERMS.filter((term) => term.test(text)).length >= 2;

/** A legal footer starts like one, is about the mail itself, and has only stock legal sentences. */
function isDisclaimer(paragraph: string): boolean {
  const text = paragraph.replace(HEADING, '').trim();
  const isLegal = (sentence: string): boolean =>
    LEGAL_ASIDE.test(sentence) || LEGAL_TERMS.some((term) => term.test(sentence));
  return (
    text.length <= 3000 &&
    OPENING.test(text) &&
    soundsLegal(text) &&
    (FORMULAS.some((formula) => formula.test(text)) || /\bmay (?:also )?(?:be|contain)\b/i.test(text)) &&
    text.split(/\n|(?<=\p{Ll}{3}[.!]) |(?<=[.!]) (?=\p{Lu}\p{Ll})/u).every(isLegal)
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
  // Where a sentence may end, the line break is kept, so that a remark below a footer is judged by itself.
  const text = paragraph
    .filter(Boolean)
    .join('\n')
    .replace(/(?<![.!\d])\n(?!.*[^.!\n]$)/g, ' ');
  const headed = line.replace(HEADING, '') ? text : text.slice(line.length);
  return isDisclaimer(headed) ? paragraph.length : 0;
}
