import { parseMailbox } from '../../address.ts';
import type { Finding } from '../../gate.ts';
import { clip } from '../../text/format.ts';
import { leaves } from '../content.ts';
import type { Json } from '../json.ts';
import { outsideAddresses, outsideRecipients } from '../recipients.ts';
import { findBadAddresses, findNoRecipient } from './addresses.ts';
import { findCredentials } from './credentials.ts';
import { findHiddenCharacters, findHiddenText, findTrackingPixels } from './hidden-text.ts';
import { findTotalRow } from './mail-merge.ts';
import { findMisleadingLinks } from './misleading-links.ts';
import { findPlaceholders } from './placeholders.ts';

const FIELDS_PER_CHECK = 4;
const EXAMPLES_PER_FINDING = 5;

interface Check {
  code: string;
  lead: string;
  find(text: string, path: string, content: Json): string[];
}

const CHECKS: Check[] = [
  { code: 'content.credential', lead: 'Looks like a credential', find: findCredentials },
  { code: 'content.misleading_link', lead: 'A link names another host', find: findMisleadingLinks },
  { code: 'content.hidden_characters', lead: 'Hidden characters', find: findHiddenCharacters },
  { code: 'content.hidden_text', lead: 'Hidden text', find: findHiddenText },
  { code: 'content.tracking_pixel', lead: 'Tracking pixel', find: findTrackingPixels },
  { code: 'content.placeholder', lead: 'Unfilled placeholder', find: findPlaceholders },
  { code: 'content.bad_address', lead: 'Not a mail address', find: findBadAddresses },
  { code: 'content.no_recipient', lead: 'Goes to nobody', find: findNoRecipient },
  { code: 'content.total_row', lead: "Looks like a spreadsheet's total row", find: findTotalRow },
];

const OUTSIDE_RECIPIENT = 'content.outside_recipient';

export const FINDING_CODES = [...CHECKS.map(({ code }) => code), OUTSIDE_RECIPIENT];

interface InspectOptions {
  internalDomains: readonly string[];
  /** Where the content goes, when it does not say so itself. */
  recipients?: readonly string[] | undefined;
}

/** Warns of what a reviewer could miss, in linear time. Each check is capped, so that it cannot bury another. */
export function inspectContent(content: unknown, options: InspectOptions): Finding[] {
  const fields = leaves(content as Json).map(({ path, value }) => ({
    path,
    text: typeof value === 'string' ? value : '',
  }));
  return [
    ...CHECKS.flatMap((check) => run(check, fields, content as Json)),
    ...warnOfOutsiders(content, options),
  ];
}

function run(check: Check, fields: { path: string; text: string }[], content: Json): Finding[] {
  const { code, lead } = check;
  const findings = fields.flatMap(({ path, text }): Finding[] => {
    const found = check.find(text, path, content);
    return found.length > 0 ? [{ code, severity: 'warn', detail: `${lead}: ${list(found)}.`, path }] : [];
  });
  if (findings.length <= FIELDS_PER_CHECK) return findings;
  const shown = findings.slice(0, FIELDS_PER_CHECK - 1);
  const detail = `${lead}: also in ${findings.length - shown.length} more fields.`;
  return [...shown, { code, severity: 'warn', detail }];
}

function warnOfOutsiders(content: unknown, { internalDomains, recipients }: InspectOptions): Finding[] {
  if (internalDomains.length === 0) return [];
  const outside = outsideRecipients(content, recipients, internalDomains);
  const named = new Set(outside.map(parseMailbox));
  const others = outsideAddresses(content, internalDomains).filter((one) => !named.has(parseMailbox(one)));
  const detail = [
    outside.length > 0 && `Goes outside the organisation, to ${list(outside)}.`,
    others.length > 0 && `May go outside the organisation: a field holds ${list(others)}.`,
  ]
    .filter(Boolean)
    .join(' ');
  if (detail === '') return [];
  return [{ code: OUTSIDE_RECIPIENT, severity: 'warn', detail }];
}

function list(found: string[]): string {
  const distinct = [...new Set(found)];
  const shown = distinct.slice(0, EXAMPLES_PER_FINDING).map((text) => clip(text, 161));
  const more = distinct.length - shown.length;
  return shown.join(', ') + (more > 0 ? ` and ${more} more` : '');
}
