import { parseMailbox } from '../../address.ts';
import { isPlainObject, type Json } from '../json.ts';
import { valueAt } from '../pointer.ts';

/** A field that holds addresses, or one item of it. The groups are the object around it, and its name. */
const ADDRESS_FIELD = /^(.*)\/(to|cc|bcc|from|reply[_-]?to|\w*e-?mail)(?:\/\d+)?(?:\/address)?$/i;
const BODY = /^(?:body|text|html|message)$/i;
/** A chat room, a handle, a phone number, `react@18.2.0` or `git@host:path`. */
const OTHER_KIND = /^(?:[#@]\w+(?![/!?\w])|\+?[\d ().-]{5,}$|[^@]+@(?:\d[\d.]*$|[\w.-]+:))/;

function isBlank(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isBlank);
  return value == null || (typeof value === 'string' && value.trim() === '');
}

/** The entries of a list of addresses. The comma in `Lee, Bo <bo@example.com>` parts nothing. */
export function addressEntries(text: string): string[] {
  const entries = (text.match(/(?:"[^"]{0,200}"|[^,;\n])+/g) ?? []).map((entry) => entry.trim());
  const isSurname = (entry: string, index: number): boolean =>
    !entry.includes('@') && /^[^<@]+</.test(entries[index + 1] ?? '');
  return entries.filter((entry, index) => entry !== '' && !isSurname(entry, index));
}

function fieldAt(path: string, content: Json): { name: string; around: Record<string, unknown> } | undefined {
  const [, parent, name] = ADDRESS_FIELD.exec(path) ?? [];
  const around = parent === undefined ? undefined : valueAt(content, parent);
  return name && isPlainObject(around) ? { name, around } : undefined;
}

/** Entries such as `sam@@example`. One without an `@` counts only in a mail, since a `to` may be a date or a currency. */
export function findBadAddresses(text: string, path: string, content: Json): string[] {
  const field = text === '' ? undefined : fieldAt(path, content);
  if (!field) return [];
  // A field named `email` may hold the whole message.
  if (/mail$/i.test(field.name) && /\s/.test(text.trim())) return [];
  const isMail =
    /^(?:to|b?cc)$/i.test(field.name) && Object.keys(field.around).some((key) => /^subject$/i.test(key));
  return addressEntries(text).filter(
    (entry) =>
      (isMail || entry.includes('@')) &&
      !OTHER_KIND.test(entry) &&
      !parseMailbox(entry.replace(/ \([^()]*\)$/, '')),
  );
}

/** A message whose `to` is empty, and which has no `cc` or `bcc` either. */
export function findNoRecipient(text: string, path: string, content: Json): string[] {
  const field = text.trim() === '' ? fieldAt(path, content) : undefined;
  if (field?.name.toLowerCase() !== 'to') return [];
  const siblings = Object.entries(field.around);
  const isMessage = siblings.some(([key]) => BODY.test(key) || /^subject$/i.test(key));
  const goesNowhere = siblings.every(([key, value]) => !/^(?:to|b?cc)$/i.test(key) || isBlank(value));
  return isMessage && goesNowhere ? [`“${field.name}” is empty`] : [];
}
