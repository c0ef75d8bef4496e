import { BlockList, isIP } from 'node:net';
import { HOLE, isKnown } from '../step.ts';

const PRIVATE_NAME = /^(localhost|host\.(docker|containers)\.internal)$|\.(local|localhost)$/;
const PRIVATE_RANGES =
  '127.0.0.0/8 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 0.0.0.0/32 ::/127 fc00::/7 fe80::/10';
const COMPUTED_PORT = new RegExp(String.raw`:\d{0,5}${HOLE}\w*$`);

export function hostOf(url: string): string | undefined {
  const [start = ''] = url
    .trim()
    .replace(/^[a-z]+:\/\//i, '')
    .split(/[/?#]/, 1);
  const authority = start.slice(0, 1000);
  // Clients disagree on where a backslash ends the host.
  if (authority.includes('\\')) return undefined;
  const host = authority.slice(authority.lastIndexOf('@') + 1).replace(COMPUTED_PORT, '');
  if (!isKnown(host) || !URL.canParse(`http://${host}`)) return undefined;
  return new URL(`http://${host}`).hostname.replace(/^\[|\]$|\.$/g, '');
}

export function isPrivate(host: string): boolean {
  if (!isIP(host)) return PRIVATE_NAME.test(host);
  const familyOf = (address: string): 'ipv4' | 'ipv6' => (address.includes(':') ? 'ipv6' : 'ipv4');
  const ranges = new BlockList();
  for (const range of PRIVATE_RANGES.split(' ')) {
    const [address = '', bits] = range.split('/');
    ranges.addSubnet(address, Number(bits), familyOf(address));
  }
  return ranges.check(host, familyOf(host));
}
