import { after, before, type Language } from '../language.ts';

const THING =
  '(?:e-?mail|mail|nachricht|version|fassung|antwort|text|entwurf|brief|inhalt|schreiben|vorschlag|beitrag|newsletter)';
const DRAFT = `(?:es|das|dies|sie|ihn|er|alles|(?:d(?:er|ie|as|en|em)|diese[rsnm]?) ${THING})`;
const MY_SIDE =
  '(?:für (?:mich|uns)|von (?:mir|uns)(?: aus)?|aus (?:meiner|unserer) sicht|von (?:meiner|unserer) seite(?: aus)?|meinerseits|unsererseits|meinetwegen)';
/** What may stand first in a statement. Without it, "kann das raus" is a question. */
const FIRST = `(?:so|jetzt|nun|dann|damit|hiermit|gerne?|leider|${MY_SIDE})`;
/** The middle of a sentence, where German orders its words freely. */
const MIDDLE = after(
  `${DRAFT}|${FIRST}|bitte|lieber|dem|in dieser form|wie (?:vorgeschlagen|besprochen|geplant)|unverändert`,
);
const SEND = '(?:(?:ver|ab|raus|los|weg)?(?:senden|schicken)|veröffentlichen|rausgeben|raushauen|posten)';
const SENT = '(?:(?:(?:ab|raus)?ge|ver)(?:sendet|schickt|sandt)|veröffentlicht) werden';
/** Without "so", "kann weg" may mean that it can be thrown away. */
const GO_OUT = `(?:raus(?:gehen)?|(?<=so )weg|online(?: gehen)?|in den versand(?: gehen)?|${SENT})`;
const SEND_NOW = "(?:(?:ver)?(?:schick(?:e|t|'?s)?|send(?:e|et)?)|(?:ver)?(?:schicken|senden) sie)";
const YOU_CAN = `(?:du (?:kannst|darfst)|(?:sie|wir) (?:können|dürfen)|ihr (?:könnt|dürft)|kannste|(?:${DRAFT}|${FIRST}) (?:kannst du|können (?:sie|wir)|könnt ihr|kann man))`;
const I_DO = (verb: string): string =>
  `(?:(?:ich|wir) ${verb}|(?:${DRAFT}|${FIRST}|dem) ${verb} (?:ich|wir))`;
const NOT =
  '(?:nicht|nichts|auf (?:gar )?keinen fall|keinesfalls|unter keinen umständen)(?: an (?:den|die) kund(?:en|in))?';
const GOOD =
  '(?:gut|super|prima|perfekt|bestens|ok|okay|in ordnung|top|klasse|toll|wunderbar|fein|stimmig|gelungen|schön|viel besser|einwandfrei)';
const SUBJECT = `${DRAFT}|${THING}|${FIRST}|(?:die )?(?:zahlen|änderungen)|ist|sind|sieht|sehen|klingt|liest|sich|finde|ich|geht|sehr|ganz|völlig|soweit`;
const CONSENT = '(?:freigabe|genehmigung|zustimmung|ok|okay|go|einverständnis|grünes licht)';
const FOR_SENDING = '(?: (?:zum|für den) versand| zur veröffentlichung)';
const THANKS =
  '(?:(?:vielen|besten|herzlichen|lieben) dank|danke(?: ?schön| sehr| dir| ihnen| euch)?)(?: dafür)?';
const THANKED_FOR = `den|die|das|deine|ihre|eure|schnelle|gute|${THING}|arbeit|umsetzung|mühe|hilfe|anpassung(?:en)?|änderung(?:en)?|überarbeitung|korrektur(?:en)?|vorbereitung|zusendung|info|erstellen|vorbereiten`;

export const german: Language = {
  refuses: [
    `(?:(?:${DRAFT} )?(?:ist|wird)${MIDDLE} |so |${THING} )?(?:abgelehnt|nicht${FOR_SENDING}? (?:genehmigt|freigegeben))|ablehnen|ablehnung`,
    `${I_DO('lehnen?')}${MIDDLE} ab|${I_DO('(?:muss|müssen)')}${MIDDLE} ablehnen|${I_DO('(?:geben?|stimmen?|genehmigen?)')}${MIDDLE} nicht(?: frei| zu)`,
    `${I_DO('(?:kann|können|möchten?|würden?|will|wollen|werden?|sollten?|dürfen)')}${MIDDLE} ${NOT}${MIDDLE} (?:freigeben|genehmigen|zustimmen|absegnen|${SEND})`,
    `${before(`${DRAFT}|${FIRST}|bitte|lieber|besser`)}${NOT}${MIDDLE} ${SEND}|${SEND_NOW}${MIDDLE} ${NOT}(?: ab| raus| los)?|ich genehmige${MIDDLE} nicht`,
    `(?:${DRAFT} |${FIRST} )?(?:kann|darf|soll|sollte|geht)${MIDDLE} ${NOT}${MIDDLE} ${GO_OUT}|${I_DO('(?:ver)?(?:schicken?|senden?)')}${MIDDLE} ${NOT}(?: ab| raus)?`,
    `(?:${I_DO('(?:geben?|erteilen?)')}${MIDDLE} |(?:dafür )?gibt es${MIDDLE} )?keine? ${CONSENT}|(?:die )?freigabe(?: wird| ist)?${MIDDLE} (?:verweigert|abgelehnt|nicht erteilt)`,
    `${I_DO('(?:kann|können)')}${MIDDLE} (?:keine freigabe|die freigabe${MIDDLE} nicht) (?:geben|erteilen)|(?:${I_DO('(?:bin|sind)')}${MIDDLE} )?nicht einverstanden`,
    `(?:(?:den )?versand|${DRAFT})(?: bitte)? (?:stoppen|abbrechen|verwerfen|zurückziehen)|verwerfen|(?:stoppe?|stoppen sie)(?: bitte)? den versand|kein versand`,
  ],
  approves: [
    `(?:(?:${DRAFT} |${THING} )?ist${MIDDLE} |${FIRST} ist${MIDDLE} |${THING} |alles |so )?(?:zum versand )?(?:freigegeben|genehmigt|abgesegnet)${FOR_SENDING}?`,
    `(?:${I_DO('geben?')}|gebe)${MIDDLE}${FOR_SENDING}? frei|${I_DO('genehmigen?')}${MIDDLE}(?: den versand)?`,
    `(?:die )?(?:freigabe|genehmigung|zustimmung)${FOR_SENDING}?(?: ist| wird)?${MIDDLE} erteilt|(?:freigabe|grünes licht)${FOR_SENDING}?|(?:ok|okay|go|bereit)${FOR_SENDING}|go ${MY_SIDE}`,
    `(?:du hast|sie haben|ihr habt|hier ist|${I_DO('(?:erteilen?|geben?|bestätigen?)')}|${MY_SIDE} gibt es)${MIDDLE}(?: dir| ihnen| euch)?(?: die| das| meine?| unsere?)? ${CONSENT}${FOR_SENDING}?`,
  ],
  goesAhead: [
    `(?:${DRAFT} |${FIRST} )(?:kann|darf)${MIDDLE} ${GO_OUT}|(?:kann|darf)${after(`${FIRST}|unverändert`)} ${GO_OUT}`,
    `(?:${YOU_CAN}${MIDDLE} |kannst du so |kannst (?:so )?|${before(`${DRAFT}|so|wie (?:vorgeschlagen|besprochen|geplant)|unverändert|bitte|gerne?`)})(?:${SEND}|fortfahren|loslegen)`,
    `${SEND_NOW}${MIDDLE}(?: ab| raus| los| weg)?|(?:raus|ab|los) damit|los geht'?s|ab die post|leg los|hau${MIDDLE} raus|feuer frei`,
    `(?:(?:${I_DO('(?:bin|sind)')}|bin)${MIDDLE}(?: mit (?:${DRAFT}|dem versand))? )?einverstanden|${I_DO('stimmen?')}${MIDDLE}(?: dem versand)? zu`,
  ],
  praises: [
    `(?:${SUBJECT}) ${before(SUBJECT)}(?:${GOOD}|korrekt|richtig)(?: aus| so| geworden)?|${GOOD} (?:so|gemacht|geschrieben)|(?:gute|tolle|super|schöne) arbeit`,
    `(?:${DRAFT} |${FIRST} |die zahlen )?(?:passt|passen|stimmt|stimmen|gefällt mir(?: sehr)?(?: gut)?)${MIDDLE}|(?:das können|so machen) wir(?: so machen| das| es)?`,
    '(?:(?:ich )?habe )?(?:keine (?:weiteren )?(?:einwände|änderungen|anmerkungen|änderungswünsche|bedenken|korrekturen)(?: mehr| nötig)?|nichts (?:hinzuzufügen|zu (?:ergänzen|beanstanden|ändern)|einzuwenden|dagegen))|(?:es )?spricht nichts dagegen',
    'so habe? ich (?:mir )?(?:das|es) (?:mir )?(?:vorgestellt|gemeint)|(?:das ist )?(?:das )?was ich wollte|(?:das |es )?(?:kann so bleiben|gibt nichts zu (?:ändern|meckern))',
  ],
  agrees: [
    `ja|jawohl|jo|jep|klar|alles klar|geht klar|daumen hoch|sicher|spitze|genau|natürlich|bestätigt|verstanden|${GOOD}`,
  ],
  balks: [
    'nein|nee|nö|stopp|halt|warte|warten(?: sie)?|moment|noch nicht|so nicht|auf keinen fall|(?:das )?(?:passt|geht)(?: so)? nicht|bitte nicht',
  ],
  regrets: ['leider|(?:es )?tut mir leid|entschuldigung|aber'],
  greets: [
    '(?:hallo|hi|moin|servus|guten (?:tag|morgen|abend)|liebes?|sehr geehrter?)(?: frau| herr| zusammen| team)?',
    THANKS,
  ],
  thanksFor: [`${THANKS} fürs?${after(THANKED_FOR)}`],
  closes: [
    'mit (?:freundlichen|besten) grü(?:ß|ss)en|(?:(?:viele|beste|liebe|freundliche|schöne|herzliche) )?grü(?:ß|ss)e|gru(?:ß|ss)|mfg|vg|lg',
    '(?:einen )?schönen tag(?: noch)?|schönes wochenende|(?:sorry|entschuldigung) für die (?:späte antwort|verspätung)',
  ],
  asides: [
    `hiermit|${MY_SIDE}|(?:(?:ich )?hab(?:e|'?s)?${MIDDLE} |alles )?(?:geprüft|gelesen|durchgelesen|angesehen|angeschaut|drübergeschaut)`,
  ],
  please: ['bitte|gerne?'],
  joins: ['und|also|dann'],
  fillers: ['doch|ruhig|einfach|wirklich|echt|absolut|direkt|sofort|gleich|mal|auch|genau|vollkommen'],
  misleading: [
    // Asks for an approval.
    `bitte (?:\\S+ )?freigabe|freigabe (?:\\S+ )?(?:bitte$|${SEND})`,
    // A question without its mark.
    '^(?:ist|sind|kann|darf|soll|sollte|geht|passt|stimmt|sieht) (?:es|das|dies|der|die|sie|er)|^sie (?:senden|schicken)',
  ],
  because: ' (?=(?:weil|wegen)\\b)',
  conditions: ['wenn|falls|sofern|solange|bis|bevor|au(?:ß|ss)er|es sei denn|vielleicht|vorerst|sonst'],
  hedges: ['oder|sagte?|meinte?|schrieb'],
  reservations: [
    'nein|nicht|nichts|kein\\S*|nie|niemals|aber|sobald|erst|vorbehalt\\S*|warten?|stopp\\S*|später|morgen|dagegen',
    'abgelehnt|ablehn\\S*|lehnen?|verweiger\\S*|abbrechen|verwerfen|löschen|wegwerfen|zurückziehen',
  ],
  mentions: [
    'genehmig|freigegeben|freigabe|freigeben|abgelehnt|ablehn|senden\\b|schicken\\b|\\braus\\b|ändern',
  ],
};
