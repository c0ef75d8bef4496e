import { after, before, type Language } from '../language.ts';

const THING =
  '(?:e-?mail|texto|rascunho|envio|conteúdo|comunicado|mensagem|versão|resposta|carta|proposta|minuta)';
const DRAFT = `(?:isso|isto|tudo|(?:est[ea]|ess[ea]|o|a) ${THING})`;
const AS_IS =
  '(?: assim(?: mesmo)?| (?:assim |tal )?como está| desse jeito| des[st]a forma| do jeito que está| sem (?:alterações|ressalvas|problemas?))?';
const OF_DRAFT = `(?: d(?:[oa]|es[st][ea]) ${THING})?`;
const OBJECT = `(?: ${DRAFT}${OF_DRAFT})?${AS_IS}`;
const SOON = '(?: quando (?:quiser(?:es|em)?|puder(?:es|em)?)| o quanto antes)?';
const WITH_SENDING = `(?: em frente)?(?: ao envio| com ${DRAFT})?${OF_DRAFT}${AS_IS}`;
const SEND = `(?:(?:enviar|mandar|publicar|disparar|soltar|(?:enviá|mandá)-l[oa]|fazer o envio)${OBJECT}|(?:seguir|prosseguir|avançar|proceder|dar andamento)${WITH_SENDING})${SOON}`;
const GO_OUT = `(?:ser (?:enviad|publicad)[oa]|sair|ir|seguir)${AS_IS}`;
const CAN = '(?:(?:vocês? )?(?:podes?|podem|podemos))';
const IS = `(?:(?:${DRAFT} )?(?:está|tá|fica)|${THING}|tudo)`;
const VERB = '(?:aprovo|autorizo|valido|libero|aprovamos|autorizamos)';
const GOOD =
  '(?:bom|boa|bem|óp?tim[oa]|perfeit[oa]|cert[oa]s?|certinho|correc?t[oa]s?|ok|em ordem|excelente|show|top|impecável|lindo|(?:bem|muito) melhor|bem escrito|conforme)';
const SUBJECT = `${DRAFT}|${THING}|a nova versão|os (?:dados|números|valores)|está|estão|tá|ficou|parece(?:-me)?|me parece|achei|acho que|muito|(?:para|pra) mim`;
const CONSENT = '(?:aprovação|autorização|ok|aval|de acordo|luz verde|sinal verde)';
const FOR_SENDING = `(?: (?:para|pra) (?:${SEND}|(?:o )?envio|publicação))`;
const TO_THEM =
  '(?: (?:ao|para o|pro) cliente| (?:a|para) ninguém)?(?: de (?:forma alguma|jeito nenhum|maneira nenhuma)| em hipótese alguma)?';
const SENDS =
  '(?:envi(?:e|es|em|a)|mand(?:e|es|em|a)|publiquem?|disparem?|prossigam?|sigam?|avance[sm]?|seja enviad[oa]|saia)';
const THANKS = '(?:(?:muito )?obrigad[oa]|valeu|grat[oa])';
const THANKED_FOR = `${THING}|seu|sua|trabalho|rapidez|agilidade|ajuda|retorno|ajustes?|alterações|correções|atualização|rápido`;

export const portuguese: Language = {
  refuses: [
    `(?:${IS} |foi |pedido )?(?:rejeitad|reprovad|recusad|negad)[oa]|(?:${DRAFT} |${THING} )?não (?:está |foi )?(?:aprovad|autorizad|liberad)[oa]|rejeitar`,
    `(?:eu )?(?:rejeito|reprovo|recuso|rejeitamos|(?:tenho (?:que|de)|vou(?: ter (?:que|de))?) (?:rejeitar|reprovar|recusar)|não ${VERB})${OBJECT}`,
    `(?:eu |assim )?não (?:posso|podemos|vou|consigo|dá (?:para|pra)) (?:aprovar|autorizar|aceitar|liberar)${OBJECT}|não (?:dou|posso dar|tem|tens) (?:a |o )?(?:minha |meu )?${CONSENT}${FOR_SENDING}?`,
    `${before(`${DRAFT}|assim|melhor|prefiro|peço|que`)}não (?:[oa] )?${SENDS}(?: nada)?${OBJECT}${WITH_SENDING}${TO_THEM}|não quero que (?:${DRAFT} )?${SENDS}${OBJECT}`,
    `(?:(?:é )?melhor |prefiro )?não ${SEND}${TO_THEM}|(?:${DRAFT} |assim )?não (?:podes?|podem|podemos|devem?|devemos|devíamos|deveríamos|deveria|vamos|(?:é|dá) (?:para|pra)) (?:${SEND}|${GO_OUT})`,
    `(?:cancel|descart|suspend|interromp)(?:a|e|em|am|ar|er) ${DRAFT}`,
  ],
  approves: [
    `(?:${IS} )?(?:aprovad|autorizad|liberad|validad)(?:íssim)?[oa]${FOR_SENDING}?${OBJECT}|(?:eu )?${VERB}${OBJECT}`,
    `(?:(?:você )?tem|tens|têm|dou|confirmo|segue) (?:a |o )?(?:minha |meu |nossa |nosso )${CONSENT}${FOR_SENDING}?|(?:dou|confirmo) [ao] ${CONSENT}`,
    `(?:tem |tens )?(?:luz|sinal) verde${FOR_SENDING}?|(?:${IS} )?(?:pront[oa]|ok|certo|bom|de acordo)${FOR_SENDING}`,
    '(?:aprovação|autorização) (?:concedida|dada)',
  ],
  goesAhead: [
    `(?:${CAN}(?: sim)? |vamos |bora )?${SEND}(?: sim)?|(?:${DRAFT} )?pode ${GO_OUT}|(?:envi|mand)(?:a|e|em)(?:-[oa])?${OBJECT}${SOON}|(?:pode mandar|manda) (?:ver|bala)|pode tocar`,
    `(?:vá|vai|segue|pode ir) em frente|(?:sigam?|prossigam?|avancem?|avança)${WITH_SENDING}|segue com o envio|concordo (?:com o envio|em enviar)|(?:estou |estamos )?de acordo(?: com ${DRAFT})?`,
  ],
  praises: [
    `(?:${SUBJECT}) ${before(SUBJECT)}${GOOD}${AS_IS}|assim ${IS} ${GOOD}|${GOOD} (?:assim|(?:para|pra) mim)|gostei(?: muito)?|(?:bom|ótimo|excelente) trabalho|concordo com ${DRAFT}`,
    '(?:sem|não tenho|nenhuma?) (?:mais )?(?:alteraç(?:ão|ões)|comentários?|objeç(?:ão|ões)|ressalvas?|observaç(?:ão|ões)|ajustes?|correções)|(?:não tenho )?nada a (?:acrescentar|alterar|opor|apontar|corrigir)',
    '(?:é |era )?(?:exatamente|isso mesmo|mesmo) (?:o )?que (?:eu )?(?:queria|precisava)|é isso(?: mesmo| aí)?|adorei|não mudaria nada',
  ],
  agrees: [
    `sim|claro|beleza|força|maravilha|joia|isso|combinado|entendido|fechado|concordo|confirmado|confirmo|sem problemas?|${GOOD}`,
  ],
  balks: [
    'não|espera|espere|aguarde|pare|peraí|ainda não|assim não|de jeito nenhum|nem pensar|discordo|não (?:concordo|estou de acordo)',
  ],
  regrets: ['desculp[ae](?: mas)?|infelizmente|lamento(?: mas)?|sinto muito|mas'],
  greets: ['(?:olá|oi|bom dia|boa (?:tarde|noite)|prezad[oa]s?|car[oa]s?)(?: a todos| pessoal)?', THANKS],
  thanksFor: [`${THANKS} pel[oa]s?${after(THANKED_FOR)}`],
  closes: [
    'atenciosamente|att|(?:com os )?(?:melhores )?cumprimentos|(?:um )?abraços?|abs|cordialmente|desculp[ae] (?:a|pela) demora',
  ],
  asides: [
    '(?:da|de|pela) (?:minha|nossa) parte|por (?:mim|nós)|do (?:meu|nosso) lado',
    `(?:ciente|recebido|revisado|revisei|revisto|revi|lido|li|conferido|conferi|verifiquei)(?: ${DRAFT})?`,
  ],
  please: ['por favor|favor|por gentileza|se faz favor|sff'],
  joins: ['e|então|portanto'],
  fillers: ['já|agora(?: sim)?|totalmente|tranquilamente|diretamente|realmente|super'],
  // Asks for an approval.
  misleading: ['favor\\sde acordo'],
  because: ' (?=(?:porque|pois)\\b)',
  conditions: ['se|caso|a menos que|a não ser|até|antes|enquanto|talvez|por (?:enquanto|agora)|ainda|senão'],
  hedges: ['ou|disse|diz|falou'],
  reservations: [
    'não|nunca|jamais|nenhuma?|nada|mas|porém|exceto|desde que|quando|ressalvas?|aguard\\S*|esper[ae]r?|amanhã|depois|contra',
    'rejeit\\S*|reprov\\S*|recus\\S*|negado|cancel[ae]\\S*|discordo|descart\\S*|suspenda\\S*|lixo',
  ],
  mentions: ['aprov|rejeit|reprov|autoriz|envie|enviar|pode mandar|pode seguir'],
};
