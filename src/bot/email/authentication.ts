/** Microsoft 365 leaves its name out of the header, so the operator names it by this word. */
const MICROSOFT = 'microsoft-365';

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

/**
 * Whether the operator's own receiving server found that the mail comes from the domain of `from`.
 * Only its topmost header counts, since a sender can write any of the lower ones.
 * @param results Every `Authentication-Results` header, from the top down.
 */
export function isAuthentic(from: string, results: string[], server: string): boolean {
  const name = server.toLowerCase();
  const statements =
    results
      .map(statementsOf)
      .find(([first = '']) => (name === MICROSOFT ? first.includes('=') : first.split(/\s/)[0] === name)) ??
    [];
  const domain = from.slice(from.lastIndexOf('@') + 1).toLowerCase();

  const passes = (method: string, property: string): boolean =>
    statements.some((statement) => {
      if (!new RegExp(`^${method}\\s*=\\s*pass\\b`).test(statement)) return false;
      const checked = new RegExp(`\\s${property}=(?:\\S*@)?([^\\s@]+)(?:\\s|$)`).exec(statement)?.[1] ?? '';
      return checked.includes('.') && (domain === checked || domain.endsWith(`.${checked}`));
    });

  if (statements.some((statement) => /^dmarc\s*=\s*fail\b/.test(statement))) return false;
  return (
    passes('dmarc', 'header\\.from') || passes('dkim', 'header\\.[di]') || passes('spf', 'smtp\\.mailfrom')
  );
}
