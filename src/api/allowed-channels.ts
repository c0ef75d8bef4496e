import { parseAddress } from '../gate/address.ts';

export const DEFAULT_ALLOWED = ['slack', 'inbox'];

/**
 * Whether a list such as `slack`, `#sales`, `*@client.example` or `*` covers an address.
 * Inside a pattern `*` never crosses an `@`, so it cannot stretch to another domain.
 */
export function allowedBy(patterns: string[]): (address: string) => boolean {
  const tests = patterns.map((pattern): ((address: string) => boolean) => {
    if (pattern === '*') return () => true;
    if (pattern.toLowerCase() === 'slack') return (address) => parseAddress(address).kind === 'slack';
    const pieces = parseAddress(pattern).address.split('*');
    const source = pieces.map((piece) => piece.replace(/[\\^$.+?()[\]{}|]/g, '\\$&')).join('[^@\\s,;]*');
    const matcher = new RegExp(`^${source}$`, 'i');
    return (address) => matcher.test(address);
  });
  return (address) => tests.some((covers) => covers(address));
}
