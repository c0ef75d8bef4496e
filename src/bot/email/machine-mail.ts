import { readDeliveryNotice, type MachineMail, type MachineSigns } from './delivery-notice.ts';

const AUTOMATIC_HEADERS = [
  'x-autoreply',
  'x-autorespond',
  'x-autoresponder',
  'x-auto-reply',
  'x-vacation',
  'x-ms-exchange-inbox-rules-loop',
];
const AUTOMATIC_SUBJECT = new RegExp(
  `^(?:${[
    'auto(?:matic|mated)?[ -]?(?:reply|respons|answer)|auto ?:|out of (?:the )?office|ooo\\b|away\\b|on (?:vacation|leave|holiday)',
    'automatische antwort|abwesen|réponse automatique|absence|respuesta automática|fuera de la oficina|risposta automatica',
    'resposta automática|automatisch antwoord|automatiskt? svar|autosvar|automaattinen vastaus|odpowiedź automatyczna',
    'автоматический ответ|автоответ|自动回复|自動応答|自動返信',
    '(?:not )?read ?:|(?:nicht )?gelesen ?:|lu ?:|delivered ?:|relayed ?:|read receipt|return receipt|recall ?:',
  ].join('|')})`,
  'iu',
);

/** An out-of-office reply or a receipt, whose words about delivery prove nothing. */
const isPersonalNotice = ({ header, subject }: MachineSigns): boolean =>
  /vacation/i.test(header('x-apple-action') ?? '') ||
  AUTOMATIC_HEADERS.some((name) => header(name) !== undefined) ||
  AUTOMATIC_SUBJECT.test(subject.replace(/^(?:\[[^\]]{0,40}\]:? *)+/, ''));

const hasNoSender = ({ header, from }: MachineSigns): boolean =>
  /^<?>?$|^<?mailer-daemon>?$/i.test(header('return-path') ?? 'none') ||
  /^(?:no|do[-_.]?not)[-_.]?reply\b/i.test(from);

/** `Precedence: list` is not among these, because a group mailbox puts it on its members' own mail. */
const isMarkedAutomatic = ({ header }: MachineSigns): boolean =>
  !/^no\b/i.test(header('auto-submitted') ?? 'no') ||
  /^(?:bulk|junk|auto[_-]reply)/i.test(header('precedence') ?? header('x-precedence') ?? '');

/** Recognises a final bounce, or automatic mail, which never decides and is never answered. */
export function readMachineMail(signs: MachineSigns): MachineMail | undefined {
  const personal = isPersonalNotice(signs);
  const notice = readDeliveryNotice(signs, hasNoSender(signs) && !personal);
  if (notice) return notice;
  if (/^multipart\/report/i.test(signs.header('content-type') ?? '')) {
    return { kind: 'automatic', what: 'a receipt or report' };
  }
  return personal || hasNoSender(signs) || isMarkedAutomatic(signs)
    ? { kind: 'automatic', what: 'an automatic reply' }
    : undefined;
}
