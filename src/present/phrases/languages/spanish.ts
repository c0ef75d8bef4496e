import { after, before, type Language } from '../language.ts';

const THING =
  '(?:correo|mensaje|texto|borrador|e-?mail|mail|envío|contenido|comunicado|versión|respuesta|carta|propuesta)';
const DRAFT = `(?:esto|eso|todo|(?:est[ea]|es[ea]|el|la|tu|su) ${THING})`;
const AS_IS = '(?: así| tal cual(?: está)?| (?:así |tal (?:y )?)?como está| sin (?:cambios|problemas?))?';
const OF_DRAFT = `(?: del? (?:${DRAFT}|${THING}))?`;
const OBJECT = `(?: ${DRAFT}${OF_DRAFT})?${AS_IS}`;
const SOON = '(?: cuando (?:quieras|quieran|queráis|guste[sn]?|puedas|puedan)| cuanto antes)?';
const WITH_SENDING = `(?: (?:con el|al) envío${OF_DRAFT}| con (?:ello|${DRAFT})| a enviar(?:l[oa])?)?`;
const SEND = `(?:(?:enviar|mandar|publicar|lanzar)(?:l[oa]|se)?${OBJECT}|(?:proceder|seguir adelante|continuar|avanzar)${WITH_SENDING})${SOON}`;
const GO_OUT = `(?:salir|ser enviad[oa])${AS_IS}`;
const CAN = '(?:(?:l[oa] |se )?(?:puedes?|pueden|podéis|podés|podemos))';
const IS = `(?:(?:${DRAFT} )?(?:está|queda)|${THING}|todo)`;
const VERB = '(?:apruebo|autorizo|valido|aprobamos|autorizamos)';
const GOOD =
  '(?:bien|perfect[oa]|correct[oa]s?|genial|ok|en orden|estupendo|excelente|fenomenal|fantástico|impecable|bonito|mucho mejor|bien (?:escrito|redactado))';
const SUBJECT = `${DRAFT}|${THING}|la nueva versión|los (?:datos|cambios|números)|las cifras|está|están|es|son|quedó|queda|ha quedado|me|nos|parece|l[oa] veo|veo|se (?:ve|lee)|suena|muy|creo que`;
const CONSENT = '(?:aprobación|autorización|visto bueno|luz verde|ok|conformidad|permiso)';
const FOR_SENDING = `(?: para (?:${SEND}|salir|(?:el |su )?(?:envío|publicación))| al envío)`;
const TO_THEM =
  '(?: al cliente| a nadie)?(?: bajo (?:ningún concepto|ninguna circunstancia)| de ninguna manera| en ningún caso)?';
const SENDS =
  '(?:envíe[sn]?|enviéis|enviemos|mande[sn]?|mandéis|mandemos|publique[sn]?|proceda[sn]?|salga|siga[sn]? adelante)';
const THANKS = '(?:muchas |mil |muchísimas )?gracias(?: a todos| de nuevo)?';
const THANKED_FOR = `${DRAFT}|el|la|los|las|tu|su|trabajo|rapidez|ayuda|esfuerzo|cambios|ajustes|correcciones|actualización|prepararl[oa]|compartirl[oa]`;

export const spanish: Language = {
  refuses: [
    `(?:${IS} |solicitud )?(?:rechazad[oa]|denegad[oa])|(?:${DRAFT} )?no (?:está |queda )?(?:aprobad[oa]|autorizad[oa])|rechazar|se rechaza|(?:${DRAFT} )?no se (?:aprueba|autoriza|envía|manda)${OBJECT}`,
    `(?:${DRAFT} )?(?:(?:l[oa] )?(?:rechazo|rechazamos|deniego)|no (?:l[oa] )?${VERB}|(?:tengo que|debo) rechazar(?:l[oa])?)${OBJECT}`,
    `(?:así )?no (?:l[oa] )?(?:puedo|podemos|voy a) (?:aprobar|autorizar|aceptar)(?:l[oa])?${OBJECT}|no (?:te |le )?(?:doy|damos|puedo dar(?:te|le)?|tienes?|tienen) (?:mi|el|la) ${CONSENT}${FOR_SENDING}?`,
    `${before(`${DRAFT}|así|mejor|prefiero|preferiría|es mejor|te|les?|os|pido|ruego|que`)}no (?:se )?(?:l[oa] )?${SENDS}(?: nada)?${OBJECT}${WITH_SENDING}${TO_THEM}|no quiero que (?:${DRAFT} )?(?:se |l[oa] )?${SENDS}${OBJECT}`,
    `(?:favor de |mejor |prefiero )?no ${SEND}${TO_THEM}|(?:${DRAFT} |así )?no (?:l[oa] |se )?(?:puedes?|podemos|debe[sn]?|debemos|debería(?:mos)?|hay que|vamos a) (?:${SEND}|${GO_OUT})`,
    `(?:(?:cancel|descart|anul)(?:a|e|en|ar|ad)|detén|detengan?|detener|paren|suspendan?) ${DRAFT}|cancélalo|descártalo`,
  ],
  approves: [
    `(?:${IS} )?(?:aprobad[oa]|autorizad[oa]|validad[oa])${FOR_SENDING}?${OBJECT}|(?:yo )?(?:l[oa] )?${VERB}${OBJECT}|se (?:aprueba|autoriza)${OBJECT}`,
    `(?:tienes?|tienen|tenéis|cuenta[sn]? con|(?:te |les? |os )?(?:doy|damos|confirmo|confirmamos))(?: (?:mi|nuestr[oa]|el|la))? ${CONSENT}(?:${FOR_SENDING}| al? (?:${DRAFT}|${THING}))?`,
    `(?:visto bueno|luz verde)${FOR_SENDING}?|(?:${IS} )?(?:list[oa]|ok|bien|de acuerdo)${FOR_SENDING}`,
    '(?:aprobación|autorización) (?:concedida|otorgada)|(?:visto bueno|permiso) (?:concedido|dado)',
  ],
  goesAhead: [
    `(?:(?:${DRAFT} |así )?${CAN} |favor (?:de )?)?${SEND}|(?:${DRAFT} )?puede ${GO_OUT}|(?:sigue |sigan? |seguid |(?:tira|dale|vamos) (?:para )?)?adelante${WITH_SENDING}`,
    `(?:envía|envíen?|enviad|mánda|mánden?|mandad|publíca)(?:l[oa])?${OBJECT}${SOON}|envi[ée]mosl[oa]|mandémosl[oa]|que (?:salga|se envíe)${AS_IS}`,
    `(?:procede|procedan?|proceded|procedamos)${WITH_SENDING}|(?:estoy |estamos )?de acuerdo (?:con (?:el envío|enviarl[oa])|en enviarl[oa])|(?:estoy )?conforme(?: con ${DRAFT})?`,
  ],
  praises: [
    `(?:${SUBJECT}) ${before(SUBJECT)}${GOOD}${AS_IS}|así está ${GOOD}|${GOOD} así|me (?:gusta|encanta)(?: mucho)?|(?:muy )?(?:buen|gran|excelente) trabajo`,
    `(?:estoy |estamos )?de acuerdo con ${DRAFT}|(?:no tengo )?nada (?:más )?que (?:añadir|agregar|objetar|cambiar|corregir)`,
    '(?:sin|no tengo|no hay|no veo|ningún|ninguna) (?:más )?(?:cambios?|comentarios?|objeción|objeciones|observación|observaciones|correcciones|inconvenientes?)',
    '(?:es )?(?:justo|exactamente) lo que (?:quería|buscaba|necesitaba|necesitamos)|no cambiaría nada',
  ],
  agrees: [
    `sí|vale|va|venga|de una|bueno|bárbaro|buenísimo|dale|claro|por supuesto|entendido|listo|(?:estoy |estamos )?de acuerdo|confirmado|confirmo|(?:sin|no hay|ningún) problemas?|${GOOD}`,
  ],
  balks: ['no|espera|esperen?|alto|todavía no|aún no|así no|ni hablar|de ninguna manera|no estoy de acuerdo'],
  regrets: ['lo siento(?: pero)?|lamentablemente|desafortunadamente|perdón|disculpa|pero'],
  greets: [
    '(?:hola|buenos días|buen día|buenas(?: tardes| noches)?|estimad[oa]s?)(?: a todos| equipo)?',
    THANKS,
  ],
  thanksFor: [`${THANKS} por${after(THANKED_FOR)}`],
  closes: [
    'saludos(?: cordiales)?|un (?:cordial )?saludo|un abrazo|atentamente|cordialmente|(?:perdón|disculpa) (?:por )?(?:la demora|el retraso)',
  ],
  asides: [
    '(?:por|de) (?:mi|nuestra) parte|por (?:mí|nosotros)|(?:de|por) (?:mi|nuestro) lado',
    `(?:(?:l[oa] )?(?:he|hemos) )?(?:revisado|leído|visto|recibido)(?: ${DRAFT})?|(?:l[oa] )?(?:revis[é]|leí)(?: ${DRAFT})?`,
  ],
  please: ['por favor|porfa'],
  joins: ['y|así que|entonces|pues'],
  fillers: [
    'ya|ahora(?: mismo| sí)?|totalmente|completamente|directamente|tranquilamente|definitivamente|por la presente',
  ],
  // Without its accent, "si" among other words means "if".
  misleading: ['(?<=\\S )si$|si \\S+'],
  because: ' (?=(?:porque|ya que)\\b)',
  conditions: ['si|a menos que|salvo|hasta|antes|mientras|quizás?|tal vez|por ahora|de momento|todavía|aún'],
  hedges: ['dijo|dice'],
  reservations: [
    'no|nunca|jamás|ningún|ninguna|nada|pero|excepto|siempre que|cuando|pendiente|esper[ae]r?|mañana|en contra',
    'rechaz\\S*|deneg\\S*|deniego|cancel[ae]\\S*|descárt\\S*|anul\\S*|deten\\S*|basura',
  ],
  mentions: ['aprob|aprueb|rechaz|autoriz|visto bueno|adelante|envía|envíe|enviar'],
};
