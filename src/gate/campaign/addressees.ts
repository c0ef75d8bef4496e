import { parseMailbox } from '../address.ts';
import { addressEntries } from '../content/checks/addresses.ts';
import { leaves } from '../content/content.ts';
import type { Json } from '../content/json.ts';

/** Each is an index in the store. */
const MAX_ADDRESSEES = 100;

/** The mailboxes in a draft's `to`, or else in its `recipients`. Drafts may well share a `cc`. */
export function addressees(content: Json, recipients: string[] = []): string[] {
  const written = leaves(content).flatMap(({ path, value }) =>
    /\/(?:to|e-?mail)(?:\/\d+)?(?:\/address)?$/i.test(path) && typeof value === 'string' ? value : [],
  );
  const entries = (written.length > 0 ? written : recipients).flatMap(addressEntries);
  return [...new Set(entries.flatMap((entry) => parseMailbox(entry) ?? []))].slice(0, MAX_ADDRESSEES);
}
