import { lookUp, type Directory } from '../directory.ts';

interface Linking {
  urls: boolean;
  /** Bare domains and mail addresses. */
  addresses: boolean;
  /** `@ana`, `@here` and `#general`. */
  names: boolean;
}

const MARKED = /(<[^<>]*>)/;
const BARE = new RegExp(
  [
    String.raw`(?<url>\bhttps?://(?:(?!&[lg]t;)[^\s<>|\x60])*[\w/=#-])`,
    String.raw`(?<![\w.+-])(?<address>[\w.+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,8})`,
    String.raw`(?<![\w./@-])(?<domain>(?:[a-z0-9-]{1,63}\.){1,8}(?:com|org|net|io|dev|ai|co|app|uk|de|example))(?![\w-])`,
    String.raw`(?<![\w&])(?<name>[@#][\w-]+)`,
  ].join('|'),
  'gi',
);

/** Wraps bare links and names in Slack's `<…>` markup, as Slack does unless it is told not to. */
export function autolink(text: string, linking: Linking, directory: Directory): string {
  const link = (whole: string, ...rest: unknown[]): string => {
    const { url, address, domain, name } = rest.at(-1) as Record<string, string | undefined>;
    if (url && linking.urls) return `<${url}>`;
    if (address && linking.addresses) return `<mailto:${address}|${address}>`;
    if (domain && linking.addresses) return `<http://${domain}|${domain}>`;
    return (name && linking.names && mention(name, directory)) || whole;
  };
  return text
    .split(MARKED)
    .map((part, index) => (index % 2 === 1 ? part : part.replaceAll(BARE, link)))
    .join('');
}

function mention(name: string, { users, channels, groups }: Directory): string | undefined {
  if (/^@(here|channel|everyone)$/.test(name)) return `<!${name.slice(1)}>`;
  const entry = name.startsWith('#') ? lookUp(channels, name) : lookUp(users, name);
  if (entry) return `<${name.charAt(0)}${entry.id}>`;
  const group = groups.find(({ handle }) => `@${handle}` === name);
  return group && `<!subteam^${group.id}>`;
}
