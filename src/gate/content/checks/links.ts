import { cached } from '../../text/cache.ts';
import { tokensOf } from '../html/tokens.ts';

interface Link {
  label: string;
  target: string;
}

// Each repetition stops at the character that starts a match, which keeps a search linear.
const MARKDOWN = /(?<!!)\[([^[\]]+)\]\(\s*<?([^\s()<>]+)/g;
const MARKDOWN_REFERENCE = /(?<!!)\[([^[\]]+)\](?:\[([^[\]]+)\])?(?![(:])/g;
const MARKDOWN_DEFINITION = /^ {0,3}\[([^[\]\n]+)\]:[ \t]*<?([^\s<>]+)/gm;
const SLACK = /<([a-z]+:[^\s<>|]+)\|([^<>]+)>/gi;

export function linksIn(text: string): Link[] {
  if (!/[[<]/.test(text)) return [];
  return [
    ...[...text.matchAll(MARKDOWN)].map(([, label = '', target = '']) => ({ label, target })),
    ...referenceLinks(text),
    ...[...text.matchAll(SLACK)].map(([, target = '', label = '']) => ({ label, target })),
    ...(/<a[\s/]/i.test(text) ? htmlLinks(text) : []),
  ];
}

function referenceLinks(text: string): Link[] {
  const targets = new Map<string, string>();
  for (const [, name = '', target = ''] of text.matchAll(MARKDOWN_DEFINITION)) {
    // The first definition wins.
    if (!targets.has(name.toLowerCase())) targets.set(name.toLowerCase(), target);
  }
  if (targets.size === 0) return [];
  return [...text.matchAll(MARKDOWN_REFERENCE)].flatMap(([, label = '', name = label]) => {
    const target = targets.get(name.toLowerCase());
    return target === undefined ? [] : [{ label, target }];
  });
}

const htmlLinks = cached(readHtmlLinks);

function readHtmlLinks(html: string): Link[] {
  const links: Link[] = [];
  let link: Link | undefined;
  for (const token of tokensOf(html)) {
    if (token.kind === 'open' && token.name === 'a')
      links.push((link = { label: '', target: token.attributes.get('href') ?? '' }));
    else if (token.kind === 'close' && token.name === 'a') link = undefined;
    else if (link && (token.kind === 'text' || token.kind === 'entity')) link.label += token.text;
  }
  return links;
}
