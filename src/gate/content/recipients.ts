import { parseMailbox } from '../address.ts';
import { addressesInFields } from './address-fields.ts';
import { isPlainObject } from './json.ts';

/** Exact domains; `*.example.com` adds its subdomains. */
export function isInternal(address: string, internalDomains: readonly string[]): boolean {
  const domain = parseMailbox(address)?.split('@')[1];
  // A mailer reads `mailto:a@b?cc=c@d` as several recipients, so it never counts as internal.
  if (!domain || /mailto:/i.test(address)) return false;
  return internalDomains.some((pattern) =>
    pattern.startsWith('*.')
      ? domain.endsWith(pattern.slice(1).toLowerCase())
      : domain === pattern.toLowerCase(),
  );
}

function listAddresses(value: unknown): string[] {
  if (value == null) return [];
  if (Array.isArray(value)) return value.flatMap(listAddresses);
  if (isPlainObject(value) && typeof value['address'] === 'string') {
    const onlyAnAddress = Object.keys(value).every((key) => key === 'address' || key === 'name');
    if (onlyAnAddress) return listAddresses(value['address']);
  }
  if (typeof value !== 'string') return [JSON.stringify(value)];
  // An unclosed quote stays in its piece, which then fails to parse.
  return (value.match(/(?:"[^"]{0,200}"|[^,;])+/g) ?? []).map((piece) => piece.trim()).filter(Boolean);
}

/** Everyone the content goes to, as written. nodemailer's `envelope` overrides the headers, so it counts too. */
function recipientsOf(content: unknown): string[] {
  if (!isPlainObject(content)) return [];
  return Object.entries(content).flatMap(([key, value]) => {
    if (/^(to|cc|bcc)$/i.test(key.trim())) return listAddresses(value);
    if (key === 'raw' && value != null) return ['whoever the raw message names'];
    if ((key !== 'envelope' && key !== 'headers') || value == null) return [];
    if (isPlainObject(value)) return recipientsOf(value);
    const listed = (header: unknown): string[] =>
      isPlainObject(header) && typeof header['key'] === 'string'
        ? recipientsOf({ [header['key']]: header['value'] })
        : listAddresses([header]);
    return Array.isArray(value) ? value.flatMap(listed) : [JSON.stringify(value)];
  });
}

/** A recipient that is not a valid address counts as outside. */
export function outsideRecipients(
  content: unknown,
  extraRecipients: readonly string[] | undefined,
  internalDomains: readonly string[],
): string[] {
  return [...recipientsOf(content), ...listAddresses(extraRecipients)].filter(
    (one) => !isInternal(one, internalDomains),
  );
}

/** Outside addresses in fields of any name. The gate cannot know which of them the agent's tool sends to. */
export function outsideAddresses(content: unknown, internalDomains: readonly string[]): string[] {
  return addressesInFields(content).filter((one) => !isInternal(one, internalDomains));
}

/** Only a recipient can show that content stays inside, but an address in any field can show that it may not. */
export function staysInside(
  content: unknown,
  extraRecipients: readonly string[] | undefined,
  internalDomains: readonly string[],
): boolean {
  const hasRecipient = recipientsOf(content).length + listAddresses(extraRecipients).length > 0;
  return (
    hasRecipient &&
    outsideRecipients(content, extraRecipients, internalDomains).length === 0 &&
    outsideAddresses(content, internalDomains).length === 0
  );
}
