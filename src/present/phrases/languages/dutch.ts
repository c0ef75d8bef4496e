import { after, before, type Language } from '../language.ts';

const THING =
  '(?:e-?mail|mail|mailtje|tekst|versie|brief|bericht|concept|voorstel|inhoud|reactie|antwoord|nieuwsbrief)';
const DRAFT = `(?:het|dit|dat|hem|'?m|'t|deze|die|hij|ie|alles|(?:de|deze|het|dit) ${THING})`;
const MY_SIDE =
  '(?:wat (?:mij|ons) betreft|(?:van|voor) (?:mij|ons)|van(?:uit)? (?:mijn|onze) kant|(?:vanuit|door) (?:mij|ons))';
/** What may stand first in a statement. Without it, "mag dit weg" is a question. */
const FIRST = `(?:zo|nu|dan|hierbij|bij dezen?|helaas|${MY_SIDE})`;
/** The middle of a sentence, where Dutch orders its words freely. */
const MIDDLE = after(
  `${DRAFT}|${FIRST}|maar|graag|alsjeblieft|alstublieft|aub|in deze vorm|zoals voorgesteld|ongewijzigd`,
);
const SEND = '(?:versturen|verzenden|(?:uit)?sturen|publiceren|plaatsen)';
const SENT = '(?:verstuurd|verzonden|(?:uit)?gestuurd|gepubliceerd|geplaatst)';
/** Without "zo", "kan weg" may mean that it can be thrown away. */
const GO_OUT = `(?:(?:de deur uit|eruit|(?<=(?:zo|niet) )weg|uit|live|online)(?: gaan)?|${SENT}(?: worden)?|worden ${SENT})`;
const SEND_NOW = '(?:stuur|verstuur|verzend|publiceer|(?:stuurt|verstuurt) u)';
const YOU_CAN = `(?:(?:je|jij|u) (?:mag|kan|kunt)|(?:jullie|we|wij) (?:mogen|kunnen)|(?:${DRAFT}|${FIRST}) (?:(?:mag|kan|kun|kunt) (?:je|u)|(?:mogen|kunnen) (?:jullie|we)))`;
const I_DO = (verb: string): string =>
  `(?:(?:ik|wij|we) ${verb}|(?:${DRAFT}|${FIRST}|hier|daar) ${verb} (?:ik|wij|we))`;
const NOT = '(?:niet|niets|in geen geval|onder geen beding)(?: naar de klant)?';
const GOOD =
  '(?:goed|prima|top|perfect|ok|oké|in orde|uitstekend|netjes|mooi|super|keurig|correct|helder|veel beter|duidelijk)';
const SUBJECT = `${DRAFT}|${THING}|${FIRST}|de (?:nieuwe versie|cijfers|wijzigingen)|is|zijn|ziet|zien|er|klinkt|leest|lijkt|me|mij|ik|vind|helemaal|heel|erg|zeer|allemaal`;
const CONSENT = '(?:akkoord|goedkeuring|toestemming|groen licht|fiat|go)';
const FOR_SENDING = `(?: voor (?:verzending|publicatie|verzenden)| om(?: ${DRAFT})? te ${SEND})`;
const WITH_DRAFT = `(?: met (?:${DRAFT}|(?:de )?verzending|(?:het )?${SEND}))?`;
const THANKS = '(?:alvast |hartelijk |veel )?(?:bedankt|dank(?: ?(?:je|u)(?: ?wel)?)?)';
const THANKED_FOR = `de|het|je|jullie|uw|snelle|goede|${THING}|actie|werk|moeite|hulp|aanpassing(?:en)?|wijzigingen|aanpassen|opstellen|update`;

export const dutch: Language = {
  refuses: [
    `(?:(?:${DRAFT} )?(?:is|wordt)${MIDDLE} |${THING} )?(?:afgewezen|afgekeurd|geweigerd|niet (?:goedgekeurd|akkoord${WITH_DRAFT}))|afwijzen|afkeuren`,
    `${I_DO('(?:keur|keuren|wijs|wijzen)')}${MIDDLE} (?:af|niet goed)|${I_DO('moet(?:en)?')}${MIDDLE} af(?:wijzen|keuren)`,
    `${I_DO('(?:kan|kunnen|wil|willen|ga|gaan|moeten|mogen)')}${MIDDLE} niet${MIDDLE} (?:goedkeuren|accorderen|${SEND})|ik wil niet dat ${DRAFT} (?:${SENT} wordt|wordt ${SENT}|(?:de deur |er)?uit ?gaat)`,
    `(?:${I_DO('(?:geef|geven|kan|kunnen)')}(?: hier(?:voor|op)?)?${MIDDLE} )?geen ${CONSENT}(?: (?:op |voor )?geven)?${FOR_SENDING}?`,
    `${I_DO('(?:ga|gaan|ben|zijn|kan)')}(?: hier(?:mee)?| er)?${MIDDLE} niet(?: mee)? akkoord(?: gaan)?${WITH_DRAFT}`,
    `${before(`${DRAFT}|${FIRST}|liever|graag|alsjeblieft|aub|maar|gelieve|wilt u|wil je`)}${NOT}${MIDDLE}(?: te)? ${SEND}|(?:${SEND_NOW}|${I_DO('(?:ver)?stu(?:ur|ren)')})${MIDDLE} ${NOT}(?: uit)?`,
    `(?:${DRAFT} |${FIRST} )?(?:kan|mag|moet|gaat)${MIDDLE} niet${MIDDLE} ${GO_OUT}|${YOU_CAN}${MIDDLE} niet ${SEND}`,
    `(?:je|u) (?:hebt|heeft) (?:mijn ${CONSENT} niet|geen ${CONSENT})`,
    `(?:annuleer|stop) (?:de verzending|${DRAFT})|(?:de )?verzending (?:annuleren|stoppen)`,
  ],
  approves: [
    `(?:(?:${DRAFT} )?is${MIDDLE} |${THING} |alles )?(?:(?:goedgekeurd|geaccordeerd)${FOR_SENDING}?|(?:akkoord|ok|oké|klaar|goed|prima)${FOR_SENDING})`,
    `${I_DO('keur(?:en)?')}${MIDDLE} goed|groen licht${FOR_SENDING}?`,
    `(?:(?:je|u) (?:hebt|heeft)|jullie hebben|${I_DO('(?:geef|geven|bevestig)')}${MIDDLE}|hierbij|bij dezen?)(?: mijn| ons| onze| een)? ${CONSENT}${FOR_SENDING}?`,
    '(?:toestemming|goedkeuring|akkoord) (?:is )?(?:verleend|gegeven)',
  ],
  goesAhead: [
    `(?:${DRAFT}|${FIRST}) (?:mag|kan)${MIDDLE} ${GO_OUT}|(?:mag|kan)${after(FIRST)} ${GO_OUT}`,
    `(?:${YOU_CAN}${MIDDLE} |zo )?${SEND}(?: maar)?|${SEND_NOW}${MIDDLE}(?: door| uit| weg| op)?|(?:doe|gooi)${MIDDLE} (?:de deur uit|eruit)`,
    `(?:(?:${I_DO('(?:ga|gaan|ben|zijn)')}|(?:het|dit|dat|deze|alles|(?:de|het) ${THING}) is|is)(?: hiermee| ermee)?${after(FIRST)} |${THING} )?(?:helemaal )?akkoord${WITH_DRAFT}`,
    `ga (?:je gang|uw gang|(?:maar )?(?:door|verder)${WITH_DRAFT}|ervoor)|gaat uw gang|doe maar|doen|${YOU_CAN} (?:door(?:gaan)?|verder)${WITH_DRAFT}`,
  ],
  praises: [
    `(?:${SUBJECT}) ${before(SUBJECT)}${GOOD}(?: uit)?(?: zo)?|${GOOD} (?:zo|werk|gedaan|geworden|geschreven|${THING})|(?:(?:${DRAFT}|de cijfers) )?klop(?:t|pen)(?: allemaal| helemaal| zo)?`,
    '(?:ik heb )?(?:verder )?(?:geen (?:verdere )?(?:opmerkingen|wijzigingen|bezwaar|bezwaren|aanpassingen|commentaar)(?: meer| nodig)?|(?:niets|niks) (?:op aan te merken|(?:aan )?toe te voegen))',
    '(?:dit is )?precies (?:wat|zoals) ik (?:bedoelde|wilde|zocht)|(?:ik ben )?(?:er )?(?:blij|tevreden) mee',
  ],
  agrees: [`ja|jazeker|begrepen|zeker|(?:mee )?eens|geen probleem|${GOOD}`],
  balks: ['nee|neen|wacht(?: even)?|nog niet|zo niet|liever niet|niet (?:doen|goed|mee eens)|absoluut niet'],
  regrets: ['helaas|sorry(?: maar)?|het spijt me'],
  greets: [
    '(?:hoi|hallo|dag|beste|geachte|goedemorgen|goedemiddag|goedenavond)(?: heer| mevrouw| allemaal)?',
    THANKS,
  ],
  thanksFor: [`${THANKS} voor${after(THANKED_FOR)}`],
  closes: [
    '(?:met )?(?:vriendelijke |hartelijke )?groet(?:en|jes)?|mvg|gr|fijne dag|fijn weekend|(?:sorry|excuses) voor de late reactie',
  ],
  asides: [
    `${MY_SIDE}|hierbij|bij dezen?|(?:(?:ik )?heb${MIDDLE} |alles )?(?:gelezen|doorgelezen|nagelezen|bekeken|gecontroleerd|nagekeken)`,
  ],
  please: ['graag|alsjeblieft|alstublieft|aub|svp'],
  joins: ['en|dus'],
  fillers: ['hoor|gerust|gewoon|echt|absoluut|zeker|meteen|direct|wel|ook|toch'],
  misleading: [
    // Asks for an approval.
    '(?:graag|stuur) (?:\\S+ )?akkoord|akkoord (?:graag$|sturen|versturen|verzenden)',
    // Sends it to "him".
    'hem (?:de|het|dit|deze)(?! deur)',
    // A question without its mark.
    '^(?:is|zijn|kan|mag|moet|gaat|ziet) (?:het|dit|dat|de(?! deur)|deze|hij|ie)',
  ],
  because: ' (?=omdat\\b|want (?:de|het|er|ik|dit)\\b)',
  conditions: ['als|indien|tenzij|mits|tot|totdat|zolang|voordat|misschien|voorlopig|anders'],
  hedges: ['zei|zegt'],
  reservations: [
    'nee|neen|niet|niets|geen|nooit|maar|behalve|zodra|voorbehoud|wacht(?:en)?|morgen|eerst|tegen|oneens',
    'afge(?:keurd|wezen)|af(?:keuren|wijzen)|keur|wijs|(?:ge)?weiger\\S*|annule\\S*|gooi|weggooien|schrap\\S*|intrekken',
  ],
  mentions: ['goedgekeurd|goedkeur|akkoord|afgekeurd|afgewezen|verstu|verzend|\\bstuur\\b'],
};
