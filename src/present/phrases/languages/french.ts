import { after, before, type Language } from '../language.ts';

const THING =
  '(?:message|e-?mail|mail|courriel|texte|brouillon|courrier|projet|contenu|envoi|version|réponse|lettre|proposition)';
const DRAFT = `(?:ça|cela|ceci|tout|le tout|(?:(?:ce|cet|cette|le|la|ton|ta|votre) |l')${THING})`;
const AS_IS =
  "(?: tel(?:le)? quel(?:le)?| en l'état| comme (?:ça|cela|prévu|convenu)| ainsi| sans (?:réserves?|modifications?|problème|souci))?";
const OBJECT = `(?: ${DRAFT})?${AS_IS}`;
const SOON = '(?: au plus vite| dès que possible| quand (?:tu veux|vous voulez|vous le souhaitez))?';
const IT = "(?:l'|le |la )?";
const SEND = `(?:${IT}(?:envoyer|publier|diffuser|expédier|faire partir)${OBJECT}|(?:procéder(?: à l'envoi)?|lancer l'envoi)(?: d[eu] (?:${DRAFT}|${THING}))?)${SOON}`;
const GO_OUT = `(?:partir|être (?:envoy|publi|diffus)ée?)${AS_IS}`;
const IS = `(?:c'est|${DRAFT} est|${THING})`;
const CAN = '(?:tu peux|vous pouvez|on peut|nous pouvons)';
const VERB = '(?:valide|approuve|autorise|validons|approuvons|autorisons)';
const GOOD =
  '(?:bon|bonne|bien|parfaite?|ok|nickel|impeccable|correcte?s?|top|super|clair|en ordre|conforme|excellent|génial|(?:beaucoup|bien) mieux|bien (?:écrit|rédigé))';
const SUBJECT = `${DRAFT}|${THING}|la nouvelle version|c'est|est|sont|les (?:chiffres|modifications)|me|nous|se lit|semble|paraît|a l'air|m'a l'air|très|je trouve`;
const CONSENT = '(?:accord|feu vert|validation|approbation|autorisation|aval|go|ok)';
const FOR_SENDING = `(?: pour (?:l'|la )?(?:envoi|envoyer|publication|publier|diffusion)| pour cet envoi)`;
const TO_THEM = '(?: au client| à la cliente| à personne| sous aucun prétexte)?';
const NOT = '(?:pas|rien|en aucun cas|jamais)';
const THANKS = '(?:un grand )?merci(?: beaucoup| bien| encore| à (?:toi|vous))?';
const THANKED_FOR = `${DRAFT}|le|la|les|ce|ces|ton|ta|votre|travail|réactivité|rapidité|retour|aide|modifications?|modifs?|corrections?|ajustements|mise à jour|rapide`;

export const french: Language = {
  refuses: [
    `(?:${IS} |demande )?(?:rejetée?|refusée?)${AS_IS}|(?:ce n'est pas|c'est pas|${DRAFT} n'est pas|pas|non) (?:validée?|approuvée?|autorisée?)${AS_IS}`,
    `(?:je|nous) ${IT}(?:refuse|rejette|refusons|rejetons|(?:dois|devons) ${IT}(?:refuser|rejeter))${OBJECT}|c'est non|refus|je m'(?:y )?oppose(?: à ${DRAFT})?`,
    `(?:je|nous) (?:ne ${IT}|n')?${VERB} pas${OBJECT}|(?:vous n'avez|tu n'as|je ne (?:donne|peux)|nous ne (?:donnons|pouvons)) pas(?: donner)? (?:mon|ma|notre) ${CONSENT}${FOR_SENDING}?`,
    `(?:(?:je|nous|on) (?:ne )?(?:peux|peut|pouvons|vais|veux|souhaite|suis|sommes) pas (?:en mesure (?:de |d'))?|impossible (?:de |d'))(?:${IT}(?:valider|approuver|autoriser|accepter)${OBJECT}|${SEND})`,
    `${before('merci|prière|de|à|veuillez|je|vous|te|demande|préfère|il vaut mieux|mieux vaut')}ne ${NOT} ${SEND}${TO_THEM}|(?:il (?:ne )?faut|(?:tu|vous|nous|on) ne (?:dois|devez|devons|doit|devrait|devrions|peux|pouvez)) ${NOT} ${SEND}`,
    `(?:on )?(?:n'|ne ${IT})?(?:envoie|envoyez|envoyons|publiez?|diffusez?|procédez) ${NOT}${OBJECT}(?: à l'envoi)?${TO_THEM}`,
    `${DRAFT} (?:ne )?(?:peut|doit|devrait) ${NOT} ${GO_OUT}|je ne (?:veux|souhaite) pas que ${DRAFT} (?:parte|soit envoyée?)`,
    `(?:annule[zr]?|stoppe[zr]?|bloque[zr]?|laisse[sz]? tomber|abandonne[zr]?|merci d'annuler) ${DRAFT}|pas (?:de feu vert|de validation|d'envoi|(?:ok|bon)${FOR_SENDING})`,
  ],
  approves: [
    `(?:${IS} )?(?:valid[é]e?|approuvée?|autoris[é]e?)${FOR_SENDING}?${AS_IS}|(?:je |j'|nous |on )${IT}${VERB}${OBJECT}(?: d[eu] (?:${DRAFT}|${THING}))?`,
    `bon pour accord|bon à (?:tirer|envoyer)|(?:${IS} |je suis )?(?:bon|ok|d'accord|accord|go|prêt)(?: pour (?:moi|nous)| de (?:mon|notre) côté)?${FOR_SENDING}|(?:${IS} )?prête? à (?:envoyer|${GO_OUT})`,
    `(?:tu as|vous avez|voici|(?:je|nous) (?:te |vous )?(?:donne|donnons|confirme|confirmons)) (?:mon|ma|notre|le|la) ${CONSENT}${FOR_SENDING}?|feu vert${FOR_SENDING}?`,
    '(?:accord|feu vert) donné|(?:autorisation|validation|approbation) (?:donnée|accordée)',
  ],
  goesAhead: [
    `(?:${CAN} |merci d'|merci de |n'hésite[sz]? pas à |veuillez |[à] )?${SEND}|${CAN} y aller|(?:vas|allez|allons)[- ]y|on y va|foncez?|balancez?|(?:c'est )?go|c'est parti`,
    `(?:on )?(?:envoie|envoyez|publiez|diffusez|procédez)(?:[- ]l[ea])?(?: à l'envoi)?${OBJECT}${SOON}|(?:(?:${DRAFT}|il|elle) )?peut ${GO_OUT}`,
  ],
  praises: [
    `(?:${SUBJECT}) ${before(SUBJECT)}${GOOD}${AS_IS}|${GOOD} (?:pour (?:moi|nous)|comme ça|ainsi)|(?:très )?(?:beau|bon|super|excellent) (?:travail|boulot)`,
    `(?:${DRAFT} )?(?:me|nous) (?:va|convient|plaît)(?: très bien| bien)?${AS_IS}|(?:je suis )?d'accord avec ${DRAFT}`,
    "(?:je n'ai )?(?:rien à (?:redire|ajouter|signaler|changer|modifier)|(?:aucune? |pas de |pas d')(?:autres? )?(?:remarque|modification|objection|commentaire|changement|correction)s?)|ras",
    "(?:c'est )?(?:exactement )?ce (?:que (?:je voulais|j'attendais)|qu'il (?:faut|fallait))|j'(?:aime(?: bien| beaucoup)?|adore)|je (?:ne vois|n'y vois) (?:pas d'|pas de |aucune? )(?:inconvénient|problème|objection)",
  ],
  agrees: [
    `oui|ouais|on fait comme ça|(?:je suis |nous sommes )?d'accord|entendu|compris|banco|bravo|volontiers|je confirme|bien sûr|ça (?:marche|roule)|pas de (?:souci|problème)|${GOOD}`,
  ],
  balks: [
    "non|stop|attend(?:s|ez)|pas encore|surtout pas|(?:je ne suis )?pas (?:d'accord|ok)|hors de question|ça ne (?:va|me convient) pas",
  ],
  regrets: ['(?:je suis )?désolée?(?: mais)?|malheureusement|hélas'],
  greets: ['(?:bonjour|bonsoir|salut|cher|chère)(?: madame| monsieur| à tous)?', THANKS],
  thanksFor: [`${THANKS} pour${after(THANKED_FOR)}`],
  closes: [
    '(?:bien )?cordialement|cdlt|bien à (?:vous|toi)|(?:bonne|belle) (?:journée|soirée)|(?:meilleures|sincères) salutations|désolée? pour le retard',
  ],
  asides: [
    'pour (?:moi|nous|ma part|notre part)|de (?:mon|notre) côté|de (?:ma|notre) part|par (?:moi|nous)|en ce qui me concerne|après (?:relecture|lecture|vérification)|bien reçu',
    `(?:j'ai |je l'ai |c'est )?(?:tout |bien )?(?:lu|relu|vu|vérifi[é])(?: ${DRAFT})?`,
  ],
  please: ["s'il (?:te|vous) plaît|svp|stp"],
  joins: ['et|donc|alors'],
  fillers: [
    '(?:dès )?maintenant|vraiment|directement|surtout|absolument|parfaitement|tout à fait|tout de suite|donc|malheureusement|par la présente',
  ],
  because: ' (?=(?:parce qu|car (?:le|la|les|il|ce)\\b))',
  conditions: [
    "si|s'ils?(?! (?:te|vous) pla)|sauf|à moins|tant que|avant|jusqu\\S*|peut-être|pour (?:l'instant|le moment)|sinon",
  ],
  hedges: ['ou|dit|écrit'],
  reservations: [
    "non|ne|n'\\S+|pas|jamais|aucune?|mais|sous réserve|à condition|attend(?:s|ez|re)|plus tard|demain|contre",
    'refus\\S*|rejet\\S*|annul\\S*|oppose|jete[rz]|abandonne\\S*|laisse[sz]? tomber|poubelle',
  ],
  mentions: ['approuv|valid[é]|valider|je valide|refus|rejet|envoy|envoi|feu vert'],
};
