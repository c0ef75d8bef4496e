import { el, type Attributes, type Child } from '../markup.ts';
import type { TextObject } from '../slack/block-kit.ts';
import type { Inline, Passage } from '../slack/rich-text.ts';
import { inlineText, passagesOfText, type Reader } from '../slack/text/read.ts';

const PASSAGE_TAGS = {
  rich_text_section: 'div.prose',
  rich_text_quote: 'blockquote.prose',
  rich_text_preformatted: 'div.prose.preformatted',
};
const STYLE_TAGS = { code: 'code', bold: 'b', italic: 'i', strike: 's', underline: 'u' } as const;

/** The attributes of a link out of the page. Any other scheme, such as `javascript:`, gets no target. */
export function outward(url: string): Attributes {
  const safe = /^(https?:\/\/|mailto:)/i.test(url);
  return { href: safe && url, title: url, target: '_blank', rel: 'noopener noreferrer' };
}

export function renderText(object: TextObject | undefined, reader: Reader): Child {
  return object && renderPassages(passagesOfText(object, reader), reader);
}

export function renderPassages(passages: Passage[], reader: Reader): Child {
  const line = (inlines: Inline[]): Child => inlines.map((inline) => renderInline(inline, reader));
  return passages.map((passage) => {
    if (passage.type !== 'rich_text_list') return el(PASSAGE_TAGS[passage.type], line(passage.elements));
    const { style, offset = 0, indent = 0 } = passage;
    const items = passage.elements.map((item) => el('li.prose', line(item.elements)));
    return el(
      style === 'ordered' ? 'ol' : 'ul',
      { start: offset + 1, style: `margin-left:${indent * 24}px` },
      items,
    );
  });
}

function renderInline(inline: Inline, reader: Reader): Child {
  let shown: Child = inlineText(inline, reader);
  if ('url' in inline && inline.url) shown = el('a', outward(inline.url), shown);
  if (inline.type === 'broadcast') shown = el('span.mention.loud', shown);
  if (['user', 'usergroup', 'channel'].includes(inline.type)) shown = el('span.mention', shown);
  for (const [style, tag] of Object.entries(STYLE_TAGS)) {
    if (inline.style?.[style as keyof typeof STYLE_TAGS]) shown = el(tag, shown);
  }
  return shown;
}
