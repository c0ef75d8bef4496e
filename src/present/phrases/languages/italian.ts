import { after, before, type Language } from '../language.ts';

const THING =
  '(?:messaggio|testo|contenuto|comunicato|invio|e-?mail|mail|bozza|versione|risposta|lettera|proposta)';
const DRAFT = `(?:quest[oa]|(?:il )?tutto|(?:(?:quest[oa]|il|la) |l'|quest')${THING})`;
const AS_IS = "(?: così(?: com'è)?| com'è| senza (?:modifiche|riserve|problemi))?";
const OF_DRAFT = `(?: (?:del |della |dell'|di quest[oa] )${THING})?`;
const OBJECT = `(?: ${DRAFT}${OF_DRAFT})?${AS_IS}`;
const SOON = '(?: quando (?:vuoi|volete|vuole|puoi|potete)| al più presto| appena (?:puoi|possibile))?';
const WITH_SENDING = `(?: (?:con l'|all')invio${OF_DRAFT}| con (?:${DRAFT}|la pubblicazione)| a(?:d)? inviar(?:e|l[oa]))?${AS_IS}`;
const SEND = `(?:(?:inviar|mandar|spedir|pubblicar|far partir)(?:e|l[oa])${OBJECT}|(?:procedere|andare avanti)${WITH_SENDING})${SOON}`;
const SEND_PLURAL = `(?:(?:inviate|mandate|spedite|pubblicate|inviamo|mandiamo)(?:l[oa])?${OBJECT}|(?:procedete|proceda|procediamo)${WITH_SENDING})`;
const SENT = '(?:inviat|mandat|spedit|pubblicat)[oa]';
const GO_OUT = `(?:partire|uscire|andare|essere ${SENT})${AS_IS}`;
const CAN = '(?:(?:l[oa] )?(?:puoi|potete|può|possiamo|si può))';
const IS = `(?:(?:${DRAFT} )?(?:[è]|e')|${THING}|tutto)`;
const VERB = '(?:approvo|autorizzo|approviamo|autorizziamo)';
const GOOD =
  '(?:bene|benissimo|perfett[oa]|ottim[oa]|ok|a posto|in ordine|corrett[oai]|buon[oa]|bell[oa]|chiaro|giusto|molto meglio)';
const SUBJECT = `${DRAFT}|${THING}|la nuova versione|i (?:dati|numeri)|è|e'|sono|va|mi|si legge|sembra|pare|venut[oa]|molto|direi che|così`;
const CONSENT = '(?:approvazione|autorizzazione|ok|via libera|benestare|consenso)';
const FOR_SENDING = `(?: (?:per l'|all')invio| (?:per|a|ad|da) (?:${SEND}|partire)| (?:per la|alla) pubblicazione)`;
const THANKS = '(?:(?:molte |tante )?grazie|(?:ti|vi|la) ringrazio)(?: mille| tante| ancora| a te)?';
const THANKED_FOR = `${DRAFT}|il|la|le|i|tuo|vostro|lavoro|rapidità|velocità|modifiche|correzioni|revisione|l'aiuto|l'aggiornamento`;

export const italian: Language = {
  refuses: [
    `(?:${IS} |richiesta )?(?:rifiutat|respint|bocciat|negat)[oa]|(?:${DRAFT} |${THING} )?non (?:è )?(?:approvat|autorizzat)[oa]`,
    `(?:l[oa] )?(?:rifiuto|respingo|boccio)${OBJECT}|(?:così )?non (?:l[oa] |l')?${VERB}${OBJECT}|non (?:do|posso dare|hai|avete) (?:il mio |la mia |il |l')${CONSENT}${FOR_SENDING}?`,
    `(?:così )?non (?:l[oa] )?(?:posso|possiamo) (?:approvar|autorizzar|accettar)(?:e|l[oa])${OBJECT}|devo (?:rifiutar|respinger)(?:e|l[oa])${OBJECT}`,
    `${before(`${DRAFT}|si prega|ti|vi|la|le|prego|chiedo|di|da|è|meglio|preferisco|preferirei|che`)}non (?:l[oa] )?(?:${SEND}|${SEND_PLURAL}|(?:invii|mandi|(?:venga|sia) ${SENT})${OBJECT})(?: nulla| niente)?(?: al cliente| a nessuno)?(?: per nessun motivo| in nessun caso)?`,
    `(?:${DRAFT} |così )?non (?:${CAN}|deve|devi|dovete|dobbiamo|dovremmo|dovrebbe|bisogna|è da) (?:${SEND}|${GO_OUT})|(?:${DRAFT} )?non va ${SENT}|non voglio che (?:${DRAFT} )?(?:venga|sia) ${SENT}`,
    `(?:annull|blocc|ferm|scart)(?:a|ate|are|iamo) ${DRAFT}`,
  ],
  approves: [
    `(?:${IS} )?(?:approvat|autorizzat|validat)[oa]${FOR_SENDING}?${AS_IS}|(?:l[oa] |l')?${VERB}${OBJECT}|si (?:approva|autorizza)${OBJECT}|confermo l'invio`,
    `(?:hai|avete|ha|ecco|(?:ti |vi |le )?(?:do|diamo|confermo)) (?:il mio |la mia |il nostro |la nostra |il |l')${CONSENT}${FOR_SENDING}?`,
    `(?:via libera|nulla osta|semaforo verde)${FOR_SENDING}?|(?:${IS} )?(?:ok|pront[oa]|va bene|d'accordo)${FOR_SENDING}`,
    '(?:approvazione|autorizzazione) (?:concessa|data|confermata)',
  ],
  goesAhead: [
    `(?:(?:${DRAFT} |così )?${CAN} |(?:si prega|(?:ti|vi|la) prego) di )?${SEND}|${SEND_PLURAL}${SOON}|(?:invia|manda|spedisci|pubblica|fa(?:i|ll[oa]) partire)(?:l[oa])?${OBJECT}${SOON}|(?:l[oa] )?(?:invii|mandi) pure`,
    `procedi${WITH_SENDING}${SOON}|(?:vai|andate|vada)(?: avanti| tranquill[oa])?${WITH_SENDING}|avanti (?:pure|così|con l'invio)|(?:${DRAFT} )?può ${GO_OUT}`,
    "(?:sono |siamo )?d'accordo (?:con l'|sull')invio",
  ],
  praises: [
    `(?:${SUBJECT}) ${before(SUBJECT)}${GOOD}${AS_IS}|${GOOD} così|mi piace(?: molto)?|(?:ottimo|bel) lavoro|(?:sono )?d'accordo (?:con|su) ${DRAFT}`,
    "(?:nessun[a']? ?|non ho (?:altre |altri )?)(?:modifica|modifiche|obiezion[ei]|comment[oi]|osservazion[ei]|correzion[ei])(?: da fare)?",
    '(?:non ho )?(?:niente|nulla) (?:da (?:aggiungere|segnalare|cambiare|modificare|eccepire|dire|obiettare)|in contrario)',
    '(?:è )?(?:esattamente )?quello che (?:volevo|cercavo|serviva|ci serve)|non cambierei (?:nulla|niente)',
  ],
  agrees: [
    `s[ì](?: dai)?|certo|certamente|capito|ci sta|fantastico|top|ricevuto|(?:sono |siamo )?d'accordo|confermo(?: tutto)?|confermato|nessun problema|${GOOD}`,
  ],
  balks: [
    "no|aspetta|aspettate|fermo|fermi|fermati|non ancora|assolutamente no|(?:così )?non va bene|non sono d'accordo",
  ],
  regrets: ['(?:mi dispiace|mi spiace|spiacente|scusa)(?: ma)?|purtroppo|ma'],
  greets: ['(?:ciao|salve|buongiorno|buonasera|gentile)(?: a tutti)?', THANKS],
  thanksFor: [`${THANKS} per${after(THANKED_FOR)}`],
  closes: [
    '(?:cordiali |distinti )?saluti|un saluto|cordialmente|buona (?:giornata|serata)|buon lavoro|a presto|scusa(?:te)? (?:per )?il ritardo',
  ],
  asides: [
    'per (?:me|noi|quanto mi riguarda)|da (?:me|noi)|da parte (?:mia|nostra)|(?:dal? )?(?:lato (?:mio|nostro)|(?:mio|nostro) lato)',
    `(?:(?:l')?ho )?(?:lett|rilett|controllat|verificat|vist)[oa](?: ${DRAFT})?`,
  ],
  please: ['per (?:favore|cortesia|piacere)|cortesemente'],
  joins: ['e|ed|quindi|allora'],
  fillers: [
    'pure|ora|adesso|subito|tranquillamente|assolutamente|davvero|proprio|direttamente|con la presente',
  ],
  // "Va corretto" means that it must be corrected.
  misleading: ['va (?:\\S+ )?corrett[oa]'],
  because: ' (?=perch[éèe])',
  conditions: [
    'se|a meno che|salvo|finché|fino a|prima (?:di|che|del\\S*)|forse|per (?:ora|il momento)|altrimenti',
  ],
  hedges: ['oppure|detto|dice'],
  reservations: [
    'no|non|mai|nessun\\S*|niente|ma|però|tranne|purché|quando|riserva|aspett\\S*|domani|dopo|contrari[oa]',
    'rifiut\\S*|respin\\S*|bocci\\S*|negato|annull\\S*|butta\\S*|scart\\S*|cestina\\S*',
  ],
  mentions: ['approv|rifiut|respin|autorizz|invia|procedi|via libera'],
};
