/** A name in the DNS has at most 253 characters, and a port may follow it. */
const MAX_HOST = 260;
/** The schemes whose host a browser turns into punycode, and then the user name and host. */
const AUTHORITY = /^[\0- ]*(?:https?|wss?|ftp|file):[/\\]*([^/\\?#]*)/i;

/** A browser drops some characters from a host, so such an address may still lead somewhere. */
export function hasOverlongHost(address: string): boolean {
  if (address.length <= MAX_HOST) return false;
  const authority = AUTHORITY.exec(address.replace(/[\t\r\n]/g, ''))?.[1] ?? '';
  return authority.length - authority.lastIndexOf('@') - 1 > MAX_HOST;
}

/** `URL.parse` for an address from a draft. An overlong host is not read: punycode takes the square of its length. */
export const parseUrl = (address: string): URL | undefined =>
  hasOverlongHost(address) ? undefined : (URL.parse(address) ?? undefined);

export const isLoopback = (host: string): boolean => /^(?:localhost|127(?:\.\d+){3}|\[?::1\]?)$/i.test(host);
