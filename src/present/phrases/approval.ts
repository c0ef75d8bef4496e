/** Each of these approves by itself. */
const APPROVES = [
  "(?:(?:this is|this one is|it is|it's|that's|all|hereby) )?approved(?: (?:as is|as written|by me|from my side|on my end))?",
  'approve(?: as is| as written)?',
  '(?:i|we)(?: hereby)? approve(?: (?:it|this(?: one| draft| version)?|the draft))?(?: as is| as written)?',
  'lgtm|looks good to me|you have my approval|approval granted',
  "genehmigt|freigegeben|approuvé|j'approuve|aprobado|apruebo|aprovado|approvato|goedgekeurd",
  'godkänd|godkänt|godkjent|godkendt',
];

/** These might answer a colleague or mean only "seen", so they may accompany an approval but are not one. */
const AGREES = [
  'yes|yep|yeah|ok|okay|sure|great|perfect|excellent|lovely|fine by me|all good|no changes(?: needed)?|ja|oui|sí',
  '(?:this |it |that |all )?(?:looks|reads|sounds) (?:good|great|fine|well)',
  '(?:please )?(?:go ahead(?: and send(?: it)?)?|proceed|send it(?: out)?|ship it)|please send',
  'good to (?:go|send)|(?:nice|good|great) (?:work|job)|well done',
];

const GREETS = [
  '(?:hi|hello|hey|dear|good (?:morning|afternoon|evening))(?: (?:all|team|there|everyone|folks))?',
  'hallo|guten tag|bonjour|hola|ciao|hej',
];

const THANKS = [
  '(?:many )?(?:thanks|thank you)(?: (?:a lot|so much|very much|again|all|team|everyone))?|thx|ty|cheers',
  '(?:(?:with )?(?:kind|best|warm|warmest) )?regards|best wishes|all the best|best|(?:yours )?sincerely|br',
  'have a (?:good|great|nice) (?:day|weekend)',
  'vielen dank|danke|mit freundlichen grüßen|(?:viele|beste|liebe|freundliche) grüße|gruß|mfg|vg|lg',
  'merci(?: beaucoup)?|(?:bien )?cordialement|bien à vous|(?:muchas )?gracias|saludos|un saludo|atentamente',
  'grazie|cordiali saluti|obrigad[oa]|bedankt|met vriendelijke groet(?:en)?|tack|med vänliga hälsningar|mvh',
];

const GLAD =
  /[👍👌🙏👏🙌][\u{1f3fb}-\u{1f3ff}]?|[✅✔🙂😊😀🎉🚀]\ufe0f?|:(?:\+1|thumbsup|ok_hand|pray|clap|white_check_mark|heavy_check_mark|slightly_smiling_face|smile|tada|rocket):(?::skin-tone-\d:)?|:-?\)/gu;

const anyOf = (phrases: string[]): string => `(?:${phrases.join('|')})`;
const COURTESY = anyOf([...GREETS, ...THANKS]);
const KNOWN = anyOf([...APPROVES, ...AGREES, COURTESY]);
const KNOWN_CLAUSE = new RegExp(`^${KNOWN}(?: (?:and )?${KNOWN}){0,4}$`, 'u');
const COURTESY_CLAUSE = new RegExp(`^${COURTESY}(?: (?:and |& )?${COURTESY})?$`, 'u');
const HOLDS_APPROVAL = new RegExp(`(?:^| )${anyOf(APPROVES)}(?: |$)`, 'u');

/** No unconditional approval is longer, and the bound keeps every pattern here quick. */
const LONGEST = 300;

function clausesOf(text: string): string[] {
  return text
    .normalize('NFC')
    .toLowerCase()
    .replace(GLAD, ',')
    .replace(/[‘’]/g, "'")
    .replace(/[*_`]/g, '')
    .split(/[.,!;\n–—]|(?:^|\s)-+(?:\s|$)/)
    .map((clause) => clause.replace(/\s+/g, ' ').trim())
    .filter(Boolean);
}

export function isCourtesy(text: string): boolean {
  return text.length <= LONGEST && clausesOf(text).every((clause) => COURTESY_CLAUSE.test(clause));
}

/**
 * Whether all of the text is an unconditional approval. Any unknown word or sign, such as "if", "?", a
 * trailing "..." or a strike-through, makes it false.
 */
export function isApproval(text: string): boolean {
  if (text.length > LONGEST || /\.\s*\./.test(text)) return false;
  const clauses = clausesOf(text);
  return (
    clauses.every((clause) => KNOWN_CLAUSE.test(clause) || COURTESY_CLAUSE.test(clause)) &&
    clauses.some((clause) => HOLDS_APPROVAL.test(clause))
  );
}

/** Whether all of the text approves, agrees or thanks, and some of it is more than thanks. */
export function isAgreement(text: string): boolean {
  return (
    isApproval(`${text}\napprove`) &&
    (!isCourtesy(text) || /[👍👌✅✔]|:(?:\+1|thumbsup|ok_hand|\w+_check_mark):/u.test(text))
  );
}

/** The decision that words which make none may mean. */
export function leaningOf(text: string): 'approve' | 'reject' | undefined {
  if (isAgreement(text)) return 'approve';
  return /^(?:no|nope|stop|wait)\b|[👎❌🛑⛔]|:(?:-1|x|thumbsdown):/iu.test(text) ? 'reject' : undefined;
}

/** The first line that is neither approval, agreement nor thanks. */
export function unplacedLine(text: string): string | undefined {
  return text
    .split('\n')
    .find((line) => !isAgreement(`${line}\napprove`))
    ?.trim()
    .slice(0, LONGEST);
}
