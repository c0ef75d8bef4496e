import { oncePerText } from '../../text/cache.ts';
import { hasOverlongHost } from '../../text/url.ts';
import { linksIn } from './links.ts';

const HOST =
  /(?<![\p{L}\p{N}.-])(https?:\/\/)?((?:[\p{L}\p{N}-]{1,63}\.){1,8}[\p{L}\p{N}-]{1,24})(?![\p{L}\p{N}@-])/giu;
// Without a scheme or `www.`, only endings that are seldom a file's: `README.md` and `Node.js` name no host.
const SITE_ENDING =
  /\.(?:com|org|net|edu|gov|info|biz|io|co|ai|app|dev|me|tv|xyz|example|eu|us|uk|de|fr|es|it|nl|be|ch|at|se|no|dk|fi|ie|pt|cz|ru|ua|cn|jp|kr|in|au|nz|ca|br|mx|za)$/i;
const PRODUCT = /^(?:asp|ado|vb)\.net$|^socket\.io$/i;

/** Links whose label names one host while the target is another. Findings quote only the hosts. */
export function findMisleadingLinks(text: string): string[] {
  // One reference can be used thousands of times.
  const [namedIn, leadsTo] = [oncePerText(hostsNamedIn), oncePerText(hostOf)];
  return linksIn(text).flatMap(({ label, target }) => {
    const named = namedIn(label);
    const actual = named.length > 0 ? leadsTo(target) : undefined;
    if (!actual) return [];
    const other = named.find((host) => !sameSite(host, actual));
    return other ? [`“${other}” leads to ${actual}`] : [];
  });
}

function hostsNamedIn(label: string): string[] {
  // An image's address is not shown, and the path of an address may name files and other hosts.
  const words = label.replace(/\p{Cf}|<img\s[^<>]*>/giu, '').replace(/(?<=[\p{L}\p{N}])[/?#]\S*/gu, '');
  return [...words.matchAll(HOST)]
    .filter(([, scheme, host = '']) => scheme || /^www\./i.test(host) || isSite(host))
    .flatMap(([, , host]) => hostOf(`https://${host}`) ?? []);
}

const isSite = (host: string): boolean => SITE_ENDING.test(host) && !PRODUCT.test(host);

/** As a browser reads it: `https://bank.example@other.example` is `other.example`, and look-alikes are punycode. */
function hostOf(target: string): string | undefined {
  const address = target
    .trim()
    .replace(/^mailto:[^@?]*@/i, 'https://')
    .replace(/^\/\//, 'https://');
  if (hasOverlongHost(address)) return 'a host with an overlong name';
  return URL.parse(address)?.hostname.replace(/^www\.|\.$/g, '') || undefined;
}

const sameSite = (one: string, other: string): boolean =>
  `.${one}`.endsWith(`.${other}`) || `.${other}`.endsWith(`.${one}`);
