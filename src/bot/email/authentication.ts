/** The operator's word for Microsoft 365, whose header is either nameless or under `MICROSOFT_NAME`. */
export const MICROSOFT = 'microsoft-365';
const MICROSOFT_NAME = 'mx.microsoft.com';

/** The headers in which receiving servers say who sent a mail, each from the top down. */
export interface Stamps {
  /** `Authentication-Results` */
  results: string[];
  /** `X-MS-Exchange-Organization-AuthAs`, which Microsoft 365 removes from the mail of outsiders. */
  authAs: string[];
}

/** The header's statements, without comments and quoted strings, where a sender's own words can appear. */
function statementsOf(header: string): string[] {
  let text = '';
  let depth = 0;
  let quoted = false;
  for (const character of header.toLowerCase().replace(/\\./g, '')) {
    if (character === '"' && depth === 0) quoted = !quoted;
    else if (quoted) continue;
    else if (character === '(') depth++;
    else if (character === ')' && depth > 0) depth--;
    else if (depth === 0) text += character;
  }
  return text.split(';').map((statement) => statement.trim());
}

/** A server's name in `MAIL_AUTHSERV_ID`'s terms, where Microsoft 365 has one name. */
export const serverName = (name: string): string =>
  name.toLowerCase() === MICROSOFT_NAME ? MICROSOFT : name.toLowerCase();

/** The server that an `Authentication-Results` header claims to be from. */
export function writerOf(header: string): string {
  const [first = ''] = statementsOf(header);
  return first.includes('=') ? MICROSOFT : serverName(first.split(/\s/)[0] ?? '');
}

/** Mail within one tenant is neither signed nor checked. Mail that came from elsewhere always has an SPF result. */
const isFromSameTenant = (statements: string[], authAs: string[]): boolean =>
  authAs.join().toLowerCase() === 'internal' && !statements.some((statement) => /^spf\s*=/.test(statement));

/**
 * Whether the operator's own receiving server found that the mail comes from the domain of `from`.
 * Only its topmost header counts, since a sender can write any of the lower ones.
 */
export function isAuthentic(from: string, { results, authAs }: Stamps, server: string): boolean {
  const name = serverName(server);
  const header = results.find((one) => writerOf(one) === name);
  // Microsoft 365 writes above every other header. If it changes its name again, a forged one below must not count.
  if (name === MICROSOFT && header !== results[0]) return false;
  const statements = statementsOf(header ?? '');
  const domain = from.slice(from.lastIndexOf('@') + 1).toLowerCase();

  const passes = (method: string, property: string): boolean =>
    statements.some((statement) => {
      if (!new RegExp(`^${method}\\s*=\\s*pass\\b`).test(statement)) return false;
      const checked = new RegExp(`\\s${property}=(?:\\S*@)?([^\\s@]+)(?:\\s|$)`).exec(statement)?.[1] ?? '';
      return checked.includes('.') && (domain === checked || domain.endsWith(`.${checked}`));
    });

  if (statements.some((statement) => /^dmarc\s*=\s*fail\b/.test(statement))) return false;
  if (name === MICROSOFT && isFromSameTenant(statements, authAs)) return true;
  return (
    passes('dmarc', 'header\\.from') || passes('dkim', 'header\\.[di]') || passes('spf', 'smtp\\.mailfrom')
  );
}
