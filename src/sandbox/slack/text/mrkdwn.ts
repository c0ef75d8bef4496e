import type { Inline, Passage } from '../rich-text.ts';
import { decodeEntities, emojiNamed, SHORTCODE } from './characters.ts';

type Style = NonNullable<Inline['style']>;

const STYLES: Record<string, keyof Style> = { '*': 'bold', _: 'italic', '~': 'strike' };
const QUOTE = /^(?:>|&gt;) ?/;
const TOKEN = new RegExp(
  [
    '`(?<code>[^`\\n]+)`',
    '<(?<markup>[^<>\\s][^<>]*)>',
    SHORTCODE.source.replace('(', '(?<emoji>'),
    String.raw`(?<![\p{L}\p{N}])(?<mark>[*_~])(?<styled>(?!\k<mark>)\S(?:[^\n]{0,3000}?\S)??)\k<mark>(?![\p{L}\p{N}])`,
  ].join('|'),
  'gu',
);

export function parseMrkdwn(source: string): Passage[] {
  const parts = source.split(/\n?```\n?([^]+?)\n?```\n?/);
  return parts.flatMap((part, index): Passage[] =>
    index % 2 === 1 ? [{ type: 'rich_text_preformatted', elements: unstyled(part) }] : paragraphs(part),
  );
}

/** Mentions and links stay live even in code, and where styling is switched off. */
export function unstyled(source: string, style?: Style): Inline[] {
  return source
    .split(/<([^<>\s][^<>]*)>/)
    .flatMap((part, index) => (index % 2 === 1 ? [styled(marked(part), style)] : literal(part, style)));
}

function paragraphs(source: string): Passage[] {
  const runs: { quoted: boolean; lines: string[] }[] = [];
  for (const line of source === '' ? [] : source.split('\n')) {
    const quoted = QUOTE.test(line);
    if (runs.at(-1)?.quoted !== quoted) runs.push({ quoted, lines: [] });
    runs.at(-1)?.lines.push(line.replace(QUOTE, ''));
  }
  return runs.map(({ quoted, lines }) => ({
    type: quoted ? 'rich_text_quote' : 'rich_text_section',
    elements: inlines(lines.join('\n')),
  }));
}

function inlines(source: string, style?: Style): Inline[] {
  const found: Inline[] = [];
  let end = 0;
  for (const match of source.matchAll(TOKEN)) {
    const { code, markup, emoji, mark = '', styled: inner = '' } = match.groups ?? {};
    if (emoji && !emojiNamed(emoji)) continue;
    found.push(...literal(source.slice(end, match.index), style));
    end = match.index + match[0].length;
    if (code) found.push(...unstyled(code, { ...style, code: true }));
    else if (markup) found.push(styled(marked(markup), style));
    else if (emoji) found.push({ type: 'emoji', name: emoji });
    else found.push(...inlines(inner, { ...style, [STYLES[mark] ?? 'bold']: true }));
  }
  return [...found, ...literal(source.slice(end), style)];
}

function literal(source: string, style: Style | undefined): Inline[] {
  return source === '' ? [] : [styled({ type: 'text', text: decodeEntities(source) }, style)];
}

function styled(inline: Inline, style: Style | undefined): Inline {
  return style ? { ...inline, style } : inline;
}

function marked(markup: string): Inline {
  const [target = '', ...rest] = decodeEntities(markup).split('|');
  const label = rest.length > 0 ? rest.join('|') : undefined;
  if (/^@[UW]/.test(target)) return { type: 'user', user_id: target.slice(1) };
  if (/^#[CGD]/.test(target)) return { type: 'channel', channel_id: target.slice(1) };
  const [command, first = '', format, url] = target.split('^');
  if (command === '!subteam') return { type: 'usergroup', usergroup_id: first };
  if (command === '!date' && format && /^\d+$/.test(first)) {
    return { type: 'date', timestamp: Number(first), format, url, fallback: label };
  }
  const range = (['here', 'channel', 'everyone'] as const).find((one) => target === `!${one}`);
  if (range) return { type: 'broadcast', range };
  if (/^[a-z][a-z0-9+.-]*:/i.test(target))
    return { type: 'link', url: target, ...(label && { text: label }) };
  return { type: 'text', text: `<${label ?? target}>` };
}
