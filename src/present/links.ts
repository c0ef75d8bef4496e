import type { Link } from '../gate/gate.ts';
import { oneLine } from '../gate/text/reveal.ts';
import type { Note } from './section.ts';

/**
 * A link with the host that a browser would open. A look-alike name shows as punycode, and the user name of
 * `https://bank.example@other.example` is dropped.
 */
export function linkNote({ label, url }: Link): Note {
  const { href, host } = Object.assign(new URL(url), { username: '', password: '' });
  return { label: oneLine(label, 100), text: href, url: href, details: [host], tone: 'plain', mark: '🔗' };
}
