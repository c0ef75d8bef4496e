import type { Button, ContextBlock, MrkdwnElement, PlainTextElement, PlainTextOption } from '@slack/types';
import { clip } from '../../gate/text/format.ts';
import { oneLine } from '../../gate/text/reveal.ts';
import { utc } from '../../present/section.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export function escapeMarkup(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}

export function unescapeMarkup(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** Any text as one line without formatting. A lone `&` is left alone, since Slack may show the entity as it is. */
export function plain(text: string, max = 2000): PlainTextElement {
  const escaped = oneLine(text, max).replace(/[<>]|&(?=amp;|lt;|gt;)/g, escapeMarkup);
  return { type: 'plain_text', text: clip(escaped, max) || '(blank)', emoji: false };
}

/** For our own text only: Slack has no way to escape `*`, `_` or a backtick. */
export function markup(text: string): MrkdwnElement {
  return { type: 'mrkdwn', text, verbatim: true };
}

export function smallPrint(...elements: (PlainTextElement | MrkdwnElement)[]): ContextBlock {
  return { type: 'context', elements };
}

export const LOCAL_TIME = '{date_short_pretty} at {time}';

/** A time that each reader sees in their own zone. */
export function localTime(at: number): string {
  return `<!date^${Math.floor(at / 1000)}^${LOCAL_TIME}|${utc(at)}>`;
}

export function button(label: string, action: string, value: string, style?: Button['style']): Button {
  return { type: 'button', text: plain(label, 75), action_id: action, value, ...(style && { style }) };
}

export function option(label: string, value: string, description?: string): PlainTextOption {
  return { text: plain(label, 75), value, ...(description && { description: plain(description, 75) }) };
}
