import { Tokenizer } from 'htmlparser2';

interface Link {
  label: string;
  target: string;
}

// Each repetition stops at the character that starts a match, which keeps a search linear.
const MARKDOWN = /(?<!!)\[([^[\]]+)\]\(\s*<?([^\s()<>]+)/g;
const MARKDOWN_REFERENCE = /(?<!!)\[([^[\]]+)\](?:\[([^[\]]+)\])?(?![(:])/g;
const MARKDOWN_DEFINITION = /^ {0,3}\[([^[\]\n]+)\]:[ \t]*<?([^\s<>]+)/gm;
const SLACK = /<([a-z]+:[^\s<>|]+)\|([^<>]+)>/gi;

/** The labelled links of a text, in Markdown, Slack or HTML syntax. */
export function linksIn(text: string): Link[] {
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
    // The first definition wins. Its start holds the host, and may be read once for every use.
    if (!targets.has(name.toLowerCase())) targets.set(name.toLowerCase(), target.slice(0, 2000));
  }
  if (targets.size === 0) return [];
  return [...text.matchAll(MARKDOWN_REFERENCE)].flatMap(([, label = '', name = label]) => {
    const target = targets.get(name.toLowerCase());
    return target === undefined ? [] : [{ label, target }];
  });
}

/** Uses the tokenizer alone: the parser's stack of open tags is quadratic on deep nesting. */
function htmlLinks(html: string): Link[] {
  const links: Link[] = [];
  let link: Link | undefined;
  let tag = '';
  let attribute = '';
  let value = '';
  const name = (start: number, end: number): string => html.slice(start, end).toLowerCase();
  const ignore = (): void => {};
  const tokenizer = new Tokenizer(
    { decodeEntities: true },
    {
      onopentagname(start, end) {
        tag = name(start, end);
        if (tag === 'a') links.push((link = { label: '', target: '' }));
      },
      onattribname(start, end) {
        attribute = name(start, end);
        value = '';
      },
      onattribdata: (start, end) => void (value += html.slice(start, end)),
      onattribentity: (code) => void (value += String.fromCodePoint(code)),
      onattribend() {
        if (link && tag === 'a' && attribute === 'href') link.target ||= value;
      },
      ontext(start, end) {
        if (link) link.label += html.slice(start, end);
      },
      ontextentity(code) {
        if (link) link.label += String.fromCodePoint(code);
      },
      onclosetag(start, end) {
        if (name(start, end) === 'a') link = undefined;
      },
      oncdata: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onopentagend: ignore,
      onprocessinginstruction: ignore,
      onselfclosingtag: ignore,
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return links;
}
