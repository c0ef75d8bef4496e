export interface MachineSigns {
  header: (name: string) => string | undefined;
  from: string;
  subject: string;
  body: string;
  /** The `message/delivery-status` part, if there is one. */
  status: string | undefined;
}

export type MachineMail = { kind: 'bounce'; cause: string } | { kind: 'automatic'; what: string };

const DAEMON =
  /^(?:mail(?:er)?[-_ ]?daemon|post[-_]?master|mail[-_. ]?delivery[\w. -]*|microsoftexchange[0-9a-f]{32})(?:@|$)/i;
/** These say that a mail was not delivered, whoever writes them. */
const UNDELIVERED = new RegExp(
  [
    "undeliver|(?:not|n't|never) (?:be |been )?deliver|(?:unable|n't able|failed) to deliver|did not reach|non-?delivery",
    'delivery (?:has )?fail|fail(?:ed|ure) (?:notice|delivery)|returned mail|permanent (?:error|failure|fatal)',
    'unzustellbar|nicht zugestellt|non remis|pas (?:pu )?être (?:remis|distribué)|no se (?:puede|pudo|ha podido) entregar',
    'não (?:foi possível|é possível) entregar|non recapitabile|impossibile recapitare|onbestelbaar|niet (?:worden )?(?:bezorgd|afgeleverd)',
    'olevererbart|kunde inte levereras|nie (?:można|została) dostarcz|не (?:может быть |было )?доставлено|не удал[ао]сь доставить',
    '(?:配信|送信|配送)(?:でき(?:ません|なかった)|不能|に失敗|エラー)|届きませんでした|退信|无法(?:投递|送达)|無法傳遞|(?:전송|발송) ?실패',
  ].join('|'),
  'i',
);
/** These mean a failure only from a mail server. */
const FAILED = /fail|return(?:ed|ing)|rejected|\berror\b|\b5\d\d[ -]|\b5\.\d{1,3}\.\d{1,3}\b(?!\.\d)/i;
const DELAYED = /delay|warning|deferred|still being retried|verzöger|retard|ritard|vertraag|遅延/i;
const STILL_TRYING =
  /warning (?:message )?only|(?:just|only) a warning|temporary failure report|(?:will|to) (?:be retried|keep trying|retry|continue (?:trying|to try))|not (?:yet been delivered|been delivered yet)|(?:not|no) need to re-?send|(?:not|n't) have to re-?send|attempts will continue|(?:stays|remains|is still) (?:queued|in the queue)/i;
const GAVE_UP =
  /(?:has|have|'ve) (?:given up|stopped trying)|(?:will not|won't) (?:be retried|retry)|no (?:further|more) attempts|this is a permanent/i;
const REASON =
  /unknown|no such|not (?:exist|found|listed)|n['’]t (?:exist|found)|invalid|\bfull\b|quota|too (?:large|big|long|many)|disabled|inactive|suspended|blocked|spam|refused|denied|timed? ?out|expired|unrout|unbekannt|inconnu|desconocid|見つかりません|存在しません|いっぱい|容量/i;

/** What the enhanced status codes of RFC 3463 mean, for a notice that gives only the code. */
const STATUS_MEANINGS: [RegExp, string][] = [
  [/^.\.1\.(?:[0136]|10)$/, 'no such address'],
  [/^.\.(?:1\.2|4\.[34])$/, 'no such domain'],
  [/^.\.2\.1$/, 'the mailbox is disabled'],
  [/^.\.2\.2$/, 'the mailbox is full'],
  [/^.\.(?:2\.3|3\.4)$/, 'the mail is too large'],
  [/^.\.4\./, 'the receiving server could not be reached'],
  [/^.\.7\./, "refused by the receiving server's policy"],
];

/** A notice's own words, without the mail that it returns, which may say anything. */
function withoutReturnedMail(body: string): string {
  const start = body.slice(0, 10_000);
  const copy =
    /^[> ]*(?:received|return-path|dkim-signature|message-id|mime-version):|your review is (?:still )?needed/im;
  return start.slice(0, copy.exec(start)?.index).replace(/^[ \t]*subject:.*/gim, '');
}

function causeOf(status: string, words: string): string {
  const text = `${status.slice(0, 5000).replace(/\n[ \t]+/g, ' ')}\n${words}`;
  const sentences = words
    .replace(/(?<=[\p{Ll},]) ?\n(?=\p{Ll})/gu, ' ')
    .split(/\n|(?<=[.。]) +/)
    .map((sentence) => sentence.trim());
  const code = /^Status: *([45]\.\d+\.\d+)/im.exec(text)?.[1];
  const meaning = code && STATUS_MEANINGS.find(([pattern]) => pattern.test(code))?.[1];
  const cause =
    /^Diagnostic-Code:(?: *[\w-]+;|(?! *[\w-]+;))(.*\p{L}{3}.*)/imu.exec(text)?.[1] ??
    /(?<![\d.])[45]\d\d[ :-]+#?(?:[45]\.\d+\.\d+|[<\p{L}]).*/u.exec(text)?.[0] ??
    /(?<![\d.])[45]\.\d+\.\d+ +[(\p{L}].*/u.exec(words)?.[0] ??
    sentences.find((sentence) => REASON.test(sentence)) ??
    (meaning ? `${code} ${meaning}` : undefined) ??
    sentences.find((sentence) => UNDELIVERED.test(sentence)) ??
    code;
  return (
    cause
      ?.replace(/\p{Cc}/gu, ' ')
      .trim()
      .replace(/[.:]$/, '')
      .slice(0, 200) ?? 'no reason given'
  );
}

/**
 * Tells a final bounce from a delay warning. `undefined` for a mail that is neither.
 * @param mayBeServer It has no sender and is no out-of-office reply, so it may be a notice from any address.
 */
export function readDeliveryNotice(
  { header, from, subject, body, status }: MachineSigns,
  mayBeServer: boolean,
): MachineMail | undefined {
  const isServer = DAEMON.test(from);
  const words = withoutReturnedMail(body);
  const bounce = (): MachineMail => ({ kind: 'bounce', cause: causeOf(status ?? '', words) });

  // The action counts, not the status: a server that has given up often reports its last transient error.
  const actions = (status ?? (isServer ? words : '')).match(/(?<=^Action: {0,9})[a-z]+/gim);
  if (actions?.some((action) => /^(?:fail|expired)/i.test(action))) return bounce();
  if (actions) return { kind: 'automatic', what: 'a delivery notice that is not a failure' };
  if (header('x-failed-recipients')) return bounce();
  if (!isServer && !mayBeServer) return undefined;

  const notice = subject.replace(/\b(?:Review|Escalated|Drafts to review):.*/, '');
  const opening = words.slice(0, 1500).replace(/\s+/g, ' ');
  if (!GAVE_UP.test(opening) && (DELAYED.test(notice) || STILL_TRYING.test(opening)))
    return { kind: 'automatic', what: 'a delay notice' };
  const said = `${notice}\n${opening}`;
  const failed =
    UNDELIVERED.test(said) ||
    (isServer && (FAILED.test(said) || REASON.test(opening) || GAVE_UP.test(opening)));
  if (failed) return bounce();
  return isServer ? { kind: 'automatic', what: "a mail server's notice" } : undefined;
}
