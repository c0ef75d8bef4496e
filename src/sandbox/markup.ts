import { encodeEntities } from './slack/text/characters.ts';

/** HTML that is safe to send. Everything else that goes into an element is escaped. */
export interface Markup {
  html: string;
}

export type Child = Markup | string | false | undefined | Child[];
export type Attributes = Record<string, string | number | boolean | undefined>;

const VOID = new Set(['br', 'hr', 'input', 'link', 'meta']);

const isAttributes = (value: Attributes | Child): value is Attributes =>
  typeof value === 'object' && !Array.isArray(value) && !('html' in value);

/** `selector` is a tag with its classes, as in `div.card.open`. The attributes may be left out. */
export function el(selector: string, first?: Attributes | Child, ...rest: Child[]): Markup {
  const [attributes, children] = isAttributes(first) ? [first, rest] : [{}, [first, rest]];
  const [tag = 'div', ...classes] = selector.split('.');
  const all: Attributes = { class: classes.join(' ') || undefined, ...attributes };
  const pairs = Object.entries(all)
    .filter(([, value]) => value !== undefined && value !== false)
    .map(([name, value]) => (value === true ? ` ${name}` : ` ${name}="${escape(String(value))}"`));
  const open = `<${tag}${pairs.join('')}>`;
  return { html: VOID.has(tag) ? open : `${open}${toHtml(children)}</${tag}>` };
}

export function toHtml(child: Child): string {
  if (!child) return '';
  if (Array.isArray(child)) return child.map(toHtml).join('');
  return typeof child === 'string' ? escape(child) : child.html;
}

const escape = (text: string): string => encodeEntities(text).replaceAll('"', '&quot;');
