import type { Mail } from './mail.ts';

/** The app's mailbox. A mail's `id` is its UID. */
export interface Folder {
  uidValidity: number;
  mails: Mail[];
  flags: Map<Mail, Set<string>>;
  /** Called when a client has downloaded a mail. */
  onFetched(mail: Mail): void;
}

/** Returns the untagged lines of the answer, in Latin-1 so that any byte survives. It throws to answer NO. */
type Command = (args: string[], folder: Folder) => string[];

export const CAPABILITIES = 'CAPABILITY IMAP4rev1 IDLE';

/** As in IMAP, `*` is the highest UID and a range may run either way, so `9:*` always holds the last mail. */
function inSet(set: string, mails: Mail[]): Mail[] {
  if (!/^[\d*:,]+$/.test(set)) throw new Error('That is not a set of UIDs');
  const ranges = set
    .split(',')
    .map((range) => range.split(':').map((end) => (end === '*' ? (mails.at(-1)?.id ?? 0) : Number(end))));
  return mails.filter(({ id }) => ranges.some((ends) => id >= Math.min(...ends) && id <= Math.max(...ends)));
}

function internalDate(date: Date): string {
  const [, day, month, year, time] = date.toUTCString().split(' ');
  return `${day}-${month}-${year} ${time} +0000`;
}

function fetchItem(item: string, mail: Mail, folder: Folder): string {
  switch (item.toUpperCase()) {
    case 'FLAGS':
      return `FLAGS (${[...(folder.flags.get(mail) ?? [])].join(' ')})`;
    case 'RFC822.SIZE':
      return `RFC822.SIZE ${mail.raw.length}`;
    case 'INTERNALDATE':
      return `INTERNALDATE "${internalDate(mail.receivedAt)}"`;
    case 'BODY.PEEK[]':
      folder.onFetched(mail);
      return `BODY[] {${mail.raw.length}}\r\n${mail.raw.toString('latin1')}`;
    case 'BODY.PEEK[HEADER]': {
      const head = mail.raw.toString('latin1', 0, mail.raw.indexOf('\r\n\r\n') + 4);
      return `BODY[HEADER] {${head.length}}\r\n${head}`;
    }
    default:
      throw new Error(`The sandbox cannot fetch ${item}`);
  }
}

const fetch: Command = ([set = '', ...items], folder) => {
  const { mails } = folder;
  const wanted = items.filter((item) => !/^UID$/i.test(item));
  return inSet(set, mails).map((mail) => {
    const values = [`UID ${mail.id}`, ...wanted.map((item) => fetchItem(item, mail, folder))];
    return `${mails.indexOf(mail) + 1} FETCH (${values.join(' ')})`;
  });
};

const search: Command = ([key = '', value = '', ...more], folder) => {
  if (more.length > 0 || !/^(ALL|UID|SINCE)$/i.test(key))
    throw new Error('The sandbox searches only by ALL, UID or SINCE');
  const since = /^SINCE$/i.test(key) ? Date.parse(`${value} UTC`) : 0;
  const mails = /^UID$/i.test(key) ? inSet(value, folder.mails) : folder.mails;
  const found = mails.filter(({ receivedAt }) => receivedAt.getTime() >= since);
  return [['SEARCH', ...found.map(({ id }) => id)].join(' ')];
};

const store: Command = ([set = '', how = '', ...flags], folder) => {
  if (!/^\+FLAGS/i.test(how)) throw new Error('The sandbox only adds flags');
  for (const mail of inSet(set, folder.mails))
    folder.flags.set(mail, new Set([...(folder.flags.get(mail) ?? []), ...flags]));
  return fetch([set, 'FLAGS'], folder);
};

const select: Command = ([name = ''], folder) => {
  if (!/^INBOX$/i.test(name)) throw new Error('[NONEXISTENT] The only folder is INBOX');
  const { mails } = folder;
  return [
    String.raw`FLAGS (\Seen \Flagged)`,
    String.raw`OK [PERMANENTFLAGS (\Seen \Flagged)] Kept`,
    `${mails.length} EXISTS`,
    `OK [UIDVALIDITY ${folder.uidValidity}] Valid`,
    `OK [UIDNEXT ${(mails.at(-1)?.id ?? 0) + 1}] Next`,
  ];
};

const list =
  (name: string): Command =>
  ([, pattern = '']) => {
    if (pattern === '') return [String.raw`${name} (\Noselect) "/" ""`];
    return /^(INBOX|[*%])$/i.test(pattern) ? [`${name} () "/" INBOX`] : [];
  };

/** The commands that need a login: those that a client uses to follow one folder. */
export const COMMANDS = new Map<string, Command>([
  ['LIST', list('LIST')],
  ['LSUB', list('LSUB')],
  ['SELECT', select],
  ['UID SEARCH', search],
  ['UID FETCH', fetch],
  ['UID STORE', store],
]);
