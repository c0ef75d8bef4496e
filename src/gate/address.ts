type AddressKind = 'slack' | 'email' | 'inbox' | 'other';

const LABEL = String.raw`[\p{L}\p{N}](?:[\p{L}\p{N}-]{0,61}[\p{L}\p{N}])?`;
const ATOM = String.raw`[\p{L}\p{N}#$&'*+/=?^_\x60{|}~-]+`;
const MAILBOX = new RegExp(String.raw`^(?=[^@]{1,64}@)${ATOM}(?:\.${ATOM})*@${LABEL}(?:\.${LABEL})+$`, 'u');
const NAMED_MAILBOX = /^(?:"[^"\\\r\n]*"|[^<>@,;:"\\()\r\n]*)[ \t]*<([^<>]*)>$/;

const SLACK_ID = /^(?:[CGDUWS][A-Z0-9]{8,14}|(?=.*\d)[CGDUWS][A-Z0-9]{2,7}|[cgduws]\d[a-z0-9]{7,13})$/;
const SLACK_MENTION = /^<(?:#|@|!subteam\^)([A-Z0-9]+)(?:\|[^>]*)?>$/;
const SLACK_URL =
  /^https:\/\/(?:[\w-]+\.)*slack\.com\/(?:archives|team|client\/\w+)\/([CGDUW][A-Z0-9]+)(?:[/?#].*)?$/i;

/** One mailbox in lower case, from `a@b.c`, `Name <a@b.c>` or `mailto:a@b.c`. Anything doubtful is no address. */
export function parseMailbox(text: string): string | undefined {
  const trimmed = text.trim();
  if (trimmed.length > 500) return undefined;
  const bare = (NAMED_MAILBOX.exec(trimmed)?.[1] ?? trimmed).trim().replace(/^mailto:([^?]*)(\?.*)?$/i, '$1');
  return bare.length <= 254 && MAILBOX.test(bare) ? bare.toLowerCase() : undefined;
}

/**
 * The one spelling of a channel or a person, so that equal ones compare equal: `C024BE91L`, `#name`, `U024BE7LH`,
 * `S0614TZR7`, `@group`, `ana@example.com`, `inbox`. Anything else is left for an operator's own channel.
 */
export function parseAddress(text: string): { kind: AddressKind; address: string } {
  const trimmed = text.trim();
  if (trimmed.toLowerCase() === 'inbox') return { kind: 'inbox', address: 'inbox' };

  const id = SLACK_MENTION.exec(trimmed)?.[1] ?? SLACK_URL.exec(trimmed)?.[1] ?? SLACK_ID.exec(trimmed)?.[0];
  if (id) return { kind: 'slack', address: id.toUpperCase() };
  const name = /^([#@])\s*([\p{L}\p{N}_.-]{1,80})$/u.exec(trimmed);
  if (name) return { kind: 'slack', address: `${name[1]}${name[2]}`.toLowerCase() };

  const mailbox = parseMailbox(trimmed);
  return mailbox ? { kind: 'email', address: mailbox } : { kind: 'other', address: trimmed };
}
