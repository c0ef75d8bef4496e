import type { Button, ContextBlock, MrkdwnElement, PlainTextElement, PlainTextOption } from '@slack/types';
import { revealHidden } from '../../gate/text/reveal.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

export function escapeMarkup(text: string): string {
  return text.replace(/[&<>]/g, (character) => ENTITIES[character] ?? character);
}

export function unescapeMarkup(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

/** At most `max` UTF-16 units, ending in an ellipsis when it was cut. */
export function clip(text: string, max: number): string {
  return text.length <= max
    ? text
    : `${text
        .slice(0, max - 1)
        .replace(/[\ud800-\udbff]$/, '')
        .trimEnd()}…`;
}

/** A name, label or title of anyone's choosing, as one line with nothing hidden. */
export function oneLine(text: string, max: number): string {
  return clip(revealHidden(text).replace(/\s+/g, ' ').trim(), max);
}

export function listOf(names: string[], most: number, type: Intl.ListFormatType = 'conjunction'): string {
  const rest = names.length - most;
  return new Intl.ListFormat('en-GB', { type }).format(
    rest > 0 ? [...names.slice(0, most), `${rest} more`] : names,
  );
}

/** Any text as one line without formatting. A lone `&` is left alone, since Slack may show the entity as it is. */
export function plain(text: string, max = 2000): PlainTextElement {
  const escaped = oneLine(text, max).replace(/[<>]|&(?=amp;|lt;|gt;)/g, escapeMarkup);
  return { type: 'plain_text', text: clip(escaped, max) || '(blank)', emoji: false };
}

/** For our own words only: nothing can escape `*`, `_` or a backtick. */
export function markup(text: string): MrkdwnElement {
  return { type: 'mrkdwn', text, verbatim: true };
}

export function smallPrint(...elements: (PlainTextElement | MrkdwnElement)[]): ContextBlock {
  return { type: 'context', elements };
}

/** A time that each reader sees in their own zone. */
export function localTime(at: number): string {
  const utc = `${new Date(at)
    .toISOString()
    .replace('T', ' ')
    .replace(/:[^:]+$/, '')} UTC`;
  return `<!date^${Math.floor(at / 1000)}^{date_short_pretty} at {time}|${utc}>`;
}

export function button(label: string, action: string, value: string, style?: Button['style']): Button {
  return { type: 'button', text: plain(label, 75), action_id: action, value, ...(style && { style }) };
}

export function option(label: string, value: string, description?: string): PlainTextOption {
  return { text: plain(label, 75), value, ...(description && { description: plain(description, 75) }) };
}
