interface MachineSigns {
  header: (name: string) => string | undefined;
  from: string;
  subject: string;
  body: string;
  /** The `message/delivery-status` part, if there is one. */
  status: string | undefined;
}

type MachineMail = { kind: 'bounce'; cause: string } | { kind: 'automatic'; what: string };

const DAEMON =
  /^(?:mailer[-_]?daemon|post_?master|mail[-_.]?delivery[\w.-]*|microsoftexchange[0-9a-f]{32})(?:@|$)/i;
const FAILED =
  /undeliver|fail|return(?:ed|ing)|(?:not|n't|never) (?:be )?deliver|unable to deliver|rejected|unzustellbar|non remis|no se puede entregar/i;
const DELAYED = /delay|warning|deferred|still being retried|verzöger|retard/i;
const STILL_TRYING =
  /warning (?:message )?only|(?:will|to) (?:be retried|keep trying|retry|continue (?:trying|to try))|not (?:yet been|been) delivered yet|not need to resend|attempts will continue/i;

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

function causeOf(text: string): string {
  const flat = text.slice(0, 5000).replace(/\n[ \t]+/g, ' ');
  const cause =
    /^Diagnostic-Code: *(?:[\w-]+; *)?(.+)/im.exec(flat)?.[1] ??
    /\b[45]\d\d[ -]#?(?:[45]\.\d+\.\d+|\p{L}).*/u.exec(flat)?.[0] ??
    /^Status: *(.+)/im.exec(flat)?.[1];
  return cause?.trim().slice(0, 200) ?? 'no reason given';
}

function readDeliveryNotice({ header, from, subject, body, status }: MachineSigns): MachineMail | undefined {
  // The action counts, not the status: a server that has given up often reports its last transient error.
  const actions = status?.match(/(?<=^Action: {0,9})[a-z]+/gim)?.map((action) => action.toLowerCase());
  if (actions?.includes('failed')) return { kind: 'bounce', cause: causeOf(status ?? '') };
  if (actions) return { kind: 'automatic', what: 'a delivery notice that is not a failure' };
  if (header('x-failed-recipients')) return { kind: 'bounce', cause: causeOf(body) };

  // Only the part before the colon counts. The rest is our own subject.
  const [notice = ''] = subject.split(':');
  const nullSender = /^<?>?$|^<?mailer-daemon>?$/i.test(header('return-path') ?? 'none');
  if (!DAEMON.test(from) && !(nullSender && FAILED.test(notice))) return undefined;
  const opening = body.slice(0, 600).replace(/\s+/g, ' ');
  if (DELAYED.test(notice) || STILL_TRYING.test(opening))
    return { kind: 'automatic', what: 'a delay notice' };
  if (FAILED.test(notice) || FAILED.test(opening)) return { kind: 'bounce', cause: causeOf(body) };
  return { kind: 'automatic', what: "a mail server's notice" };
}

function isAutomatic({ header, from, subject }: MachineSigns): boolean {
  return (
    !/^no\b/i.test(header('auto-submitted') ?? 'no') ||
    /^<>$/.test(header('return-path') ?? '') ||
    /^(?:bulk|junk|list|auto[_-]reply)/i.test(header('precedence') ?? header('x-precedence') ?? '') ||
    /vacation/i.test(header('x-apple-action') ?? '') ||
    AUTOMATIC_HEADERS.some((name) => header(name) !== undefined) ||
    /^(?:no|do[-_.]?not)[-_.]?reply\b/i.test(from) ||
    AUTOMATIC_SUBJECT.test(subject.replace(/^(?:\[[^\]]{0,40}\]:? *)+/, ''))
  );
}

/** Recognises a final bounce, or automatic mail, which never decides and is never answered. */
export function readMachineMail(signs: MachineSigns): MachineMail | undefined {
  const notice = readDeliveryNotice(signs);
  if (notice) return notice;
  if (/^multipart\/report/i.test(signs.header('content-type') ?? '')) {
    return { kind: 'automatic', what: 'a receipt or report' };
  }
  return isAutomatic(signs) ? { kind: 'automatic', what: 'an automatic reply' } : undefined;
}
