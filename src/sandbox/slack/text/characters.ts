import { emojiToName, nameToEmoji } from 'gemoji';

const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };
const EMOJI = /\p{Extended_Pictographic}\ufe0f?(?:\u200d\p{Extended_Pictographic}\ufe0f?)*/gu;
const SKIN_TONE = /[\u{1f3fb}-\u{1f3ff}]/gu;
const FIRST_SKIN_TONE = 0x1f3fb;
export const SHORTCODE = /:([a-z0-9_+-]{1,60}):/g;

export function encodeEntities(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** Slack decodes these three entities and no other. */
export function decodeEntities(text: string): string {
  return text.replaceAll(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

export function emojiNamed(name: string): string | undefined {
  const tone = /^skin-tone-([2-6])$/.exec(name)?.[1];
  if (tone) return String.fromCodePoint(FIRST_SKIN_TONE + Number(tone) - 2);
  // Slack's names for some shapes and faces differ from GitHub's only by these affixes.
  const known = [name, name.replace(/^large_|_face$/, '')].find((one) => Object.hasOwn(nameToEmoji, one));
  return known && nameToEmoji[known];
}

export function toEmoji(text: string): string {
  return text.replaceAll(SHORTCODE, (code, name: string) => emojiNamed(name) ?? code);
}

export function toShortcodes(text: string): string {
  return text
    .replaceAll(EMOJI, (emoji) => (emojiToName[emoji] ? `:${emojiToName[emoji]}:` : emoji))
    .replaceAll(SKIN_TONE, (tone) => `:skin-tone-${(tone.codePointAt(0) ?? 0) - FIRST_SKIN_TONE + 2}:`);
}
