import { elementsOf, type Block, type TextObject } from '../block-kit.ts';
import { lookUp, type Directory } from '../directory.ts';
import { inlinesOf, type Inline, type Passage } from '../rich-text.ts';
import type { Quirks } from '../settings.ts';
import { autolink } from './autolink.ts';
import { decodeEntities, emojiNamed, toEmoji } from './characters.ts';
import { formatDate } from './date.ts';
import { parseMrkdwn, unstyled } from './mrkdwn.ts';

export interface Reader {
  directory: Directory;
  quirks: Quirks;
  timeZone?: string;
}

export function passagesOfText(object: TextObject, { directory, quirks }: Reader): Passage[] {
  if (object.type === 'mrkdwn') {
    const linking = { urls: true, addresses: quirks.messageLinks, names: true };
    return parseMrkdwn(object.verbatim ? object.text : autolink(object.text, linking, directory));
  }
  const withEmoji = (text: string): string => (object.emoji === false ? text : toEmoji(text));
  if (quirks.plainTextLive) {
    const linked = autolink(object.text, { urls: true, addresses: false, names: false }, directory);
    return [{ type: 'rich_text_section', elements: unstyled(withEmoji(linked)) }];
  }
  const text = withEmoji(quirks.plainTextEntities ? decodeEntities(object.text) : object.text);
  return [{ type: 'rich_text_section', elements: [{ type: 'text', text }] }];
}

/** The prose of a block, without its buttons and inputs. */
export function passagesOfBlock(block: Block, reader: Reader): Passage[] {
  const read = (...objects: (TextObject | undefined)[]): Passage[] =>
    objects.flatMap((object) => (object ? passagesOfText(object, reader) : []));
  switch (block.type) {
    case 'section':
      return read(block.text, ...(block.fields ?? []));
    case 'header':
      return read(block.text);
    case 'context':
      return read(...block.elements.filter((element) => element.type !== 'image'));
    case 'input':
      return read(block.label, block.hint);
    case 'image':
      return read(block.title);
    case 'markdown':
      return parseMrkdwn(markdownToMrkdwn(block.text));
    case 'rich_text':
      return reader.quirks.richTextEntities ? decoded(block.elements) : block.elements;
    default:
      return [];
  }
}

function markdownToMrkdwn(markdown: string): string {
  return markdown
    .replaceAll(/\[([^[\]\n]+)\]\(([^\s()]+)\)/g, '<$2|$1>')
    .replaceAll(/^#{1,6} (.+)$/gm, '*$1*')
    .replaceAll(/([*~])\1/g, '$1');
}

function decoded(passages: Passage[]): Passage[] {
  const copy = structuredClone(passages);
  for (const inline of copy.flatMap(inlinesOf)) {
    if (inline.type === 'text') inline.text = decodeEntities(inline.text);
  }
  return copy;
}

export function inlineText(inline: Inline, { directory, timeZone = 'UTC' }: Reader): string {
  switch (inline.type) {
    case 'text':
      return inline.text;
    case 'link':
      return inline.text || inline.url;
    case 'user':
      return `@${lookUp(directory.users, inline.user_id)?.realName ?? 'unknown user'}`;
    case 'channel':
      return `#${lookUp(directory.channels, inline.channel_id)?.name ?? 'unknown channel'}`;
    case 'usergroup':
      return `@${directory.groups.find(({ id }) => id === inline.usergroup_id)?.handle ?? 'unknown group'}`;
    case 'broadcast':
      return `@${inline.range}`;
    case 'emoji':
      return emojiNamed(inline.name) ?? `:${inline.name}:`;
    case 'date':
      return formatDate(inline.timestamp, inline.format, timeZone) ?? inline.fallback ?? '';
  }
}

function plainText(passages: Passage[], reader: Reader): string {
  const line = (inlines: Inline[]): string => inlines.map((inline) => inlineText(inline, reader)).join('');
  return passages
    .flatMap((passage) =>
      passage.type === 'rich_text_list'
        ? passage.elements.map((item) => `• ${line(item.elements)}`)
        : [line(passage.elements)],
    )
    .join('\n');
}

export function labelText(object: TextObject, reader: Reader): string {
  return plainText(passagesOfText(object, reader), reader);
}

interface Reading {
  /** With mrkdwn, entities, mentions and dates rendered. */
  text: string;
  /** The targets of live links and of link buttons. */
  links: string[];
  /** User ids, user group ids, `@here`, `@channel` and `@everyone`. */
  pings: string[];
}

export function readBlocks(blocks: Block[], reader: Reader): Reading {
  const passages = blocks.flatMap((block) => passagesOfBlock(block, reader));
  const inlines = passages.flatMap(inlinesOf);
  const buttons = blocks.flatMap(elementsOf).filter((element) => element.type === 'button');
  return {
    text: plainText(passages, reader),
    links: [...inlines, ...buttons].flatMap((one) => ('url' in one && one.url ? [one.url] : [])),
    pings: [...new Set(inlines.flatMap(pingOf))],
  };
}

function pingOf(inline: Inline): string[] {
  if (inline.type === 'user') return [inline.user_id];
  if (inline.type === 'usergroup') return [inline.usergroup_id];
  return inline.type === 'broadcast' ? [`@${inline.range}`] : [];
}
