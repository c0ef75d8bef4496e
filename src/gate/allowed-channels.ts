import { isMailbox, normalizeAddress, type AddressRules } from './address.ts';

/**
 * Whether a list such as `#sales`, `*@client.example`, a channel's name or `*` covers an address.
 * A channel's name covers all its addresses, except mailboxes, one of which could be the agent's own.
 * Inside a pattern `*` never crosses an `@`, so it cannot stretch to another domain.
 */
export function allowedBy(
  patterns: string[],
  channels: readonly AddressRules[],
): (address: string) => boolean {
  const tests = patterns.map((pattern): ((address: string) => boolean) => {
    if (pattern === '*') return () => true;
    const pieces = normalizeAddress(channels, pattern).split('*');
    const source = pieces.map((piece) => piece.replace(/[\\^$.+?()[\]{}|]/g, '\\$&')).join('[^@\\s,;]*');
    const matcher = new RegExp(`^${source}$`, 'i');
    return (address) =>
      matcher.test(address) ||
      (!isMailbox(address) && channels.find((one) => one.accepts(address))?.name === pattern.toLowerCase());
  });
  return (address) => tests.some((covers) => covers(address));
}
